/** The connection's state machine: sign in, extend, resume. Plain Java: time comes in as an argument. */
@NullMarked
package a2g.sidecar.session;

import org.jspecify.annotations.NullMarked;
