/** Saves the resume state after each batch, and takes it up again at a start. */
@NullMarked
package a2g.sidecar.play.runtime.recovery;

import org.jspecify.annotations.NullMarked;
