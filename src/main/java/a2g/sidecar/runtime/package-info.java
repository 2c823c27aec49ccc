/** Owns the state machines on one thread, feeds them, and carries out what they decide. */
@NullMarked
package a2g.sidecar.runtime;

import org.jspecify.annotations.NullMarked;
