/** HTTP and the WebSocket, on the thread that owns the house. */
@NullMarked
package a2g.sidecar.house.transport;

import org.jspecify.annotations.NullMarked;
