/** No-limit Texas hold'em and its bots. */
@NullMarked
package a2g.sidecar.games.holdem;

import org.jspecify.annotations.NullMarked;
