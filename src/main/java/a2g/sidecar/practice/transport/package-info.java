/** HTTP and the WebSocket, on the thread that owns the house. */
@NullMarked
package a2g.sidecar.practice.transport;

import org.jspecify.annotations.NullMarked;
