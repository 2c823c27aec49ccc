/** Health indicators, meters and log lines. */
@NullMarked
package a2g.sidecar.observe;

import org.jspecify.annotations.NullMarked;
