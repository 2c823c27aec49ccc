/** REST, SSE, MCP, the console and the management port: thin faces on the one service. */
@NullMarked
package a2g.sidecar.api;

import org.jspecify.annotations.NullMarked;
