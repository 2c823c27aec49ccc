/** Checks on the house: revealed seeds and rake arithmetic. */
@NullMarked
package a2g.sidecar.play.fairness;

import org.jspecify.annotations.NullMarked;
