/** Checks a server's sign-in challenge, and has it signed by a local key, a custody service or a person. */
@NullMarked
package a2g.sidecar.protocol.identity;

import org.jspecify.annotations.NullMarked;
