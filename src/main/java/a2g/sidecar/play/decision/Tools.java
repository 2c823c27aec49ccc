package a2g.sidecar.play.decision;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.tools.Provider;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** The reply that gives a decision's offers as tools for an LLM. */
public final class Tools {
    private Tools() {}

    /** Null for no name. */
    public static @Nullable Provider provider(@Nullable String name) {
        Provider provider = name == null ? null : Provider.named(name);
        if (name != null && provider == null) {
            throw new Problem(Code.MALFORMED_REQUEST, "for must be openai, anthropic or gemini, or left out.");
        }
        return provider;
    }

    public static JsonNode reply(@Nullable Provider provider, ArrayNode tools) {
        return Json.object().set("tools", provider == null ? tools : provider.adapt(tools));
    }

    /** For offers that a caller gives. */
    public static JsonNode reply(GameSpec spec, JsonNode offers, @Nullable String providerName) {
        if (!offers.isArray()) {
            throw new Problem(Code.MALFORMED_REQUEST, "The body needs availableActions, a list of offers.");
        }
        return reply(provider(providerName), spec.tools(offers));
    }
}
