package a2g.sidecar.arena;

import static a2g.sidecar.testing.Jsons.json;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.games.GameCatalog;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.testing.Jsons;
import a2g.sidecar.testing.StillTime;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Arenas with a hand-moved clock, and a caller that plays them. JSON is written with '. */
final class ArenaRig implements AutoCloseable {
    final StillTime time = new StillTime();
    final Arenas arenas;

    ArenaRig() {
        this(GameCatalog.builtIn());
    }

    ArenaRig(GameCatalog games) {
        arenas = new Arenas(games, () -> true, 48 << 20, time);
    }

    /** Every decision of a run, and its results in the order of their deals. */
    record Run(List<JsonNode> decisions, List<JsonNode> results) {}

    /** Stakes, and then stands or calls. */
    static String plainly(JsonNode decision) {
        List<String> offered = decision.path("availableActions").findValuesAsString("type");
        if (decision.path("kind").asString().equals("window")) {
            return "[{'action':'place_bet','betType':'straight','numbers':[17],'amount':3.7}]";
        }
        return offered.contains("place_bet")
                ? "{'action':'place_bet','amount':10}"
                : Stream.of("stand", "check", "call", "all_in")
                        .filter(offered::contains)
                        .map("{'action':'%s'}"::formatted)
                        .findFirst()
                        .orElseThrow();
    }

    JsonNode open(String options) {
        return read(arenas.create(json(options)));
    }

    JsonNode step(JsonNode arena, List<JsonNode> decisions, Function<JsonNode, String> strategy) {
        String body = decisions.stream()
                .map(decision ->
                        "{'decisionId':%s,'action':%s}".formatted(decision.get("decisionId"), strategy.apply(decision)))
                .collect(Collectors.joining(",", "{'answers':[", "]}"));
        return step(arena, body);
    }

    JsonNode step(JsonNode arena, String body) {
        return read(arenas.step(
                arena.path("arenaId").asString(), body.replace('\'', '"').getBytes(StandardCharsets.UTF_8)));
    }

    JsonNode answer(JsonNode arena, JsonNode decision, String action) {
        return step(arena, List.of(decision), unused -> action);
    }

    Run play(String options, Function<JsonNode, String> strategy) {
        JsonNode arena = open(options);
        Run run = new Run(new ArrayList<>(), new ArrayList<>());
        for (JsonNode reply = arena;
                ;
                reply = step(arena, List.copyOf(reply.path("decisions").values()), strategy)) {
            assertThat(reply.path("refusals")).isEmpty();
            run.decisions.addAll(reply.path("decisions").values());
            run.results.addAll(reply.path("results").values());
            if (reply.path("done").booleanValue()) {
                arenas.delete(arena.path("arenaId").asString());
                run.results.sort(
                        Comparator.comparing(result -> result.path("deal").longValue()));
                run.decisions.sort(
                        Comparator.comparing(decision -> decision.path("deal").longValue()));
                return run;
            }
            assertThat(reply.path("decisions")).isNotEmpty();
        }
    }

    @Override
    public void close() {
        arenas.close();
    }

    private static JsonNode read(CompletableFuture<byte[]> reply) {
        try {
            return Jsons.parse(new String(reply.join(), StandardCharsets.US_ASCII));
        } catch (CompletionException e) {
            throw Problem.of(e);
        }
    }
}
