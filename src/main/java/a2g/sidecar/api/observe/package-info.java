/** Health indicators, meters and log lines. */
@NullMarked
package a2g.sidecar.api.observe;

import org.jspecify.annotations.NullMarked;
