/** The practice games in virtual time, stepped in batches. Nothing here reaches a server, the books or the limits. */
@NullMarked
package a2g.sidecar.arena;

import org.jspecify.annotations.NullMarked;
