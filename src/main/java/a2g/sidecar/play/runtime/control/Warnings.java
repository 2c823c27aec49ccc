package a2g.sidecar.play.runtime.control;

import a2g.sidecar.play.limits.SpendingLimits;
import a2g.sidecar.play.limits.price.ActionSpelling;
import a2g.sidecar.play.runtime.catalog.Specs;
import a2g.sidecar.play.runtime.connection.Changes;
import a2g.sidecar.play.runtime.connection.ServerConnection;
import a2g.sidecar.protocol.wire.RestReplies;
import a2g.sidecar.protocol.wire.RestReplies.ListedGame;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.problem.Futures;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.support.time.Timers;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** What the owner should know of the limits as they are set: none on the loss, or a name that matches nothing at this server. */
public final class Warnings {
    private static final Logger LOG = LoggerFactory.getLogger(Warnings.class);
    private static final int MAX_GAMES = 256;

    /** The server may come to list a game that has the name. */
    private static final long LOOK_AGAIN = 5 * Time.MINUTE;

    private final SpendingLimits limits;
    private final Specs specs;
    private final ServerConnection connection;
    private final Changes changes;
    private final Timers.Timer again;
    private final Time time;

    private List<List<String>> lookedFor = List.of();
    private List<String> aboutNames = List.of();
    private List<String> logged = List.of();
    private boolean looking;

    public Warnings(
            SpendingLimits limits,
            Specs specs,
            ServerConnection connection,
            Changes changes,
            Timers timers,
            Time time) {
        this.limits = limits;
        this.specs = specs;
        this.connection = connection;
        this.changes = changes;
        this.time = time;
        this.again = timers.timer(() -> {
            lookedFor = List.of();
            changes.statusChanged();
        });
    }

    public List<String> all() {
        // Until it has signed us in, the server may yet set a limit of its own.
        boolean noLimit = connection.wasReady() && limits.lacksLossLimit();
        return Stream.concat(Stream.ofNullable(noLimit ? SpendingLimits.NO_LOSS_LIMIT : null), aboutNames.stream())
                .toList();
    }

    /** Called when the status may have changed. */
    public void review() {
        List<List<String>> names = List.of(limits.deniedActions(), limits.unpricedActions());
        if (!looking && connection.isReady() && !names.equals(lookedFor)) {
            lookedFor = names;
            look(names.get(0), names.get(1));
        }
        List<String> now = all();
        now.stream().filter(warning -> !logged.contains(warning)).forEach(LOG::warn);
        logged = now;
    }

    private void look(List<String> denied, List<String> unpriced) {
        Set<String> missing = Stream.concat(denied.stream(), unpriced.stream())
                .map(ActionSpelling::of)
                .collect(Collectors.toSet());
        if (missing.isEmpty()) {
            aboutNames = List.of();
            return;
        }
        looking = true;
        Futures.whenDone(specs.list().thenCompose(listed -> strikeOut(missing, listed)), (done, failure) -> {
            looking = false;
            if (failure == null) {
                aboutNames = Stream.concat(
                                unknown("deniedActions", denied, missing),
                                unknown("unpricedActions", unpriced, missing))
                        .toList();
            }
            again.set(missing.isEmpty() ? Time.NEVER : time.now() + LOOK_AGAIN);
            changes.statusChanged();
        });
    }

    /** Reads one spec at a time, and only while a name is missing. A game whose spec cannot be had cannot be played. */
    private CompletableFuture<Boolean> strikeOut(Set<String> missing, JsonNode listed) {
        CompletableFuture<Boolean> read = CompletableFuture.completedFuture(true);
        for (ListedGame game :
                RestReplies.games(listed).stream().limit(MAX_GAMES).toList()) {
            read = read.thenCompose(before -> missing.isEmpty()
                    ? CompletableFuture.completedFuture(true)
                    : specs.get(game.gameType())
                            .handle((spec, failure) -> spec != null
                                    && missing.removeAll(spec.actionNames().stream()
                                            .map(ActionSpelling::of)
                                            .toList())));
        }
        return read;
    }

    private static Stream<String> unknown(String limit, List<String> names, Set<String> missing) {
        return names.stream()
                .filter(name -> missing.contains(ActionSpelling.of(name)))
                .map(name ->
                        "%s has '%s', but no game that the server lists names such an action. Check it against GET /v1/games/{gameType}."
                                .formatted(limit, Text.oneLine(name)));
    }
}
