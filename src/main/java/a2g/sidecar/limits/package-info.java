/** May this be spent? */
@NullMarked
package a2g.sidecar.limits;

import org.jspecify.annotations.NullMarked;
