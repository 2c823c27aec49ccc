/** The house's own JSON, amounts and refusals. */
@NullMarked
package a2g.sidecar.practice.wire;

import org.jspecify.annotations.NullMarked;
