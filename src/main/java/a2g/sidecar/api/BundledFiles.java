package a2g.sidecar.api;

import a2g.sidecar.problem.Code;
import a2g.sidecar.problem.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;

/** The console and the OpenAPI document, from the jar. */
final class BundledFiles {
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html;charset=UTF-8",
            "js", "text/javascript;charset=UTF-8",
            "css", "text/css;charset=UTF-8",
            "svg", "image/svg+xml");
    private static final Map<String, String> POLICY = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
            "Referrer-Policy",
            "no-referrer");

    Reply openApi() {
        return new Reply(200, Reply.JSON, read("/openapi.json"), Map.of());
    }

    Reply console(String name) {
        String type = name.matches("[\\w-]+\\.\\w+") ? TYPES.get(name.substring(name.indexOf('.') + 1)) : null;
        if (type == null) {
            throw missing();
        }
        return new Reply(200, type, read("/console/" + name), POLICY);
    }

    static byte[] read(String resource) {
        try (InputStream in = BundledFiles.class.getResourceAsStream(resource)) {
            if (in == null) {
                throw missing();
            }
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Problem missing() {
        return new Problem(Code.NOT_FOUND, "There is no such file. The console is at /.");
    }
}
