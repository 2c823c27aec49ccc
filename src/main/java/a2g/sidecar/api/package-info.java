/** HTTP, MCP, meters and messages to the owner. */
@NullMarked
package a2g.sidecar.api;

import org.jspecify.annotations.NullMarked;
