/** The same service as MCP tools, over streamable HTTP. */
@NullMarked
package a2g.sidecar.api.web.mcp;

import org.jspecify.annotations.NullMarked;
