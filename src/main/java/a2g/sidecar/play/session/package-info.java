/** The connection's state machine: sign in, extend, resume. Plain Java: time comes in as an argument. */
@NullMarked
package a2g.sidecar.play.session;

import org.jspecify.annotations.NullMarked;
