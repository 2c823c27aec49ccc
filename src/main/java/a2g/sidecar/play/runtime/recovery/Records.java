package a2g.sidecar.play.runtime.recovery;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The records of a resume state. Each one's bytes are let go as it is read, so the state is never in memory twice. */
record Records(Map<String, byte[]> encoded) {
    /** The rest of each name that has this prefix. */
    List<String> namesAfter(String prefix) {
        return encoded.keySet().stream()
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length()))
                .toList();
    }

    @Nullable
    JsonNode take(String name) {
        byte[] bytes = encoded.remove(name);
        try {
            return bytes == null ? null : Json.parseStored(bytes);
        } catch (MalformedJsonException e) {
            throw new IllegalStateException(e);
        }
    }

    JsonNode require(String name) {
        return Objects.requireNonNull(take(name));
    }
}
