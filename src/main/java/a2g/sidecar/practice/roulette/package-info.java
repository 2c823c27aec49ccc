/** Single-zero roulette. */
@NullMarked
package a2g.sidecar.practice.roulette;

import org.jspecify.annotations.NullMarked;
