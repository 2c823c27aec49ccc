/** The {@code check-server} command: holds a real server against what the sidecar assumes of the wire. */
@NullMarked
package a2g.sidecar.protocol.servercheck;

import org.jspecify.annotations.NullMarked;
