/** Carries out what the session decides: the socket, what leaves on it and when, and the REST calls. */
@NullMarked
package a2g.sidecar.play.runtime.connection;

import org.jspecify.annotations.NullMarked;
