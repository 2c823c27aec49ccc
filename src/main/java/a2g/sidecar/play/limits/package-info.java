/** May this be spent? */
@NullMarked
package a2g.sidecar.play.limits;

import org.jspecify.annotations.NullMarked;
