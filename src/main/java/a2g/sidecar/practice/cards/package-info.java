/** Cards, and the draws that a round's seed gives. */
@NullMarked
package a2g.sidecar.practice.cards;

import org.jspecify.annotations.NullMarked;
