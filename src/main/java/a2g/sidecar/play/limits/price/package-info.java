/** What may this action cost? */
@NullMarked
package a2g.sidecar.play.limits.price;

import org.jspecify.annotations.NullMarked;
