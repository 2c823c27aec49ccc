/** What may this action cost? */
@NullMarked
package a2g.sidecar.limits.price;

import org.jspecify.annotations.NullMarked;
