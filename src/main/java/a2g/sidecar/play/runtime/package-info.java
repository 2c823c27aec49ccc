/** The thread that owns all session and table state, its batch, and the face that other threads call. */
@NullMarked
package a2g.sidecar.play.runtime;

import org.jspecify.annotations.NullMarked;
