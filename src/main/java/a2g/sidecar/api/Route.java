package a2g.sidecar.api;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A method and a path, whose one variable is the call's id, with what answers them. */
record Route(String method, String path, Function<Call, CompletableFuture<Reply>> handler) {
    /** The console's own files hold nothing secret, and a browser cannot send a token for them. */
    boolean needsToken() {
        return path.startsWith("/v1") || path.equals("/mcp");
    }
}
