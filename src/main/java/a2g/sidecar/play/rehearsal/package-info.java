/** Judges and prices answers to made-up requests, from a game's spec alone. Nothing here joins a table or sends an action. */
@NullMarked
package a2g.sidecar.play.rehearsal;

import org.jspecify.annotations.NullMarked;
