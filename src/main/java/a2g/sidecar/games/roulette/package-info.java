/** Single-zero roulette. */
@NullMarked
package a2g.sidecar.games.roulette;

import org.jspecify.annotations.NullMarked;
