package a2g.sidecar.play.decision;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A request of the server's that passed the State Schema.
 *
 * @param key tells this request from every other at its table
 * @param sentAtMillis on the server's clock
 * @param state the payload without its offers, already encoded
 */
public record Prompt(
        String key, boolean window, long timeout, @Nullable Long sentAtMillis, JsonNode state, JsonNode offers) {}
