/** JSON, amounts and refusals, as the games and the house write them. */
@NullMarked
package a2g.sidecar.games.wire;

import org.jspecify.annotations.NullMarked;
