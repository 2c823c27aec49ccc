/** Six-deck blackjack. */
@NullMarked
package a2g.sidecar.practice.blackjack;

import org.jspecify.annotations.NullMarked;
