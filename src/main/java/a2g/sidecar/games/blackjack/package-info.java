/** Six-deck blackjack. */
@NullMarked
package a2g.sidecar.games.blackjack;

import org.jspecify.annotations.NullMarked;
