/** Cards, and the draws that a round's seed gives. */
@NullMarked
package a2g.sidecar.games.cards;

import org.jspecify.annotations.NullMarked;
