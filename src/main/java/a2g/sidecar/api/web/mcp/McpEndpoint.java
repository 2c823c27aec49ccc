package a2g.sidecar.api.web.mcp;

import a2g.sidecar.api.web.reply.LargeReplies;
import a2g.sidecar.api.web.reply.Requests;
import a2g.sidecar.gamespec.tools.Provider;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import io.modelcontextprotocol.modern.McpHttp;
import java.io.IOException;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.HttpHeaders;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** One JSON-RPC message a POST, given to whichever of the official SDK's two servers speaks its revision. */
final class McpEndpoint {
    static final String NAME = "a2g-sidecar";
    static final String NOT_A_MESSAGE = "The body must be one JSON-RPC 2.0 message, as MCP's streamable HTTP sends.";

    private final LegacyServer legacy;
    private final ModernServer modern;

    McpEndpoint(McpTools tools, LargeReplies large, String version, boolean isStrict) {
        JsonNode described = descriptions();
        if (isStrict) {
            for (JsonNode tool : described.path("tools")) {
                tool.asObject().set("inputSchema", Provider.OPENAI.adaptSchema(tool.path("inputSchema")));
            }
        }
        legacy = new LegacyServer(tools, described, large, version);
        modern = new ModernServer(tools, described, large, version);
    }

    Mono<ServerResponse> handle(JsonNode body, HttpHeaders headers) {
        // A host may name its own newest revision while it is still asking for ours.
        if ("initialize".equals(Json.string(body.get("method")))) {
            return legacy.handle(body);
        }
        String revision = headers.getFirst(McpHttp.Headers.MCP_PROTOCOL_VERSION);
        String inBody = ModernServer.revisionIn(body);
        if (ModernServer.REVISION.equals(revision) || (inBody != null && !LegacyServer.REVISIONS.contains(inBody))) {
            return modern.handle(body, headers);
        }
        if (revision != null && !LegacyServer.REVISIONS.contains(revision)) {
            throw Requests.malformed("MCP-Protocol-Version must be one of %s, %s."
                    .formatted(String.join(", ", LegacyServer.REVISIONS), ModernServer.REVISION));
        }
        return legacy.handle(body);
    }

    private static JsonNode descriptions() {
        try {
            return Json.parse(new ClassPathResource("/mcp-tools.json", McpEndpoint.class).getContentAsByteArray());
        } catch (IOException | MalformedJsonException e) {
            throw new IllegalStateException(e);
        }
    }
}
