package a2g.sidecar.protocol.servercheck;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.fault.InvalidSpecException;
import a2g.sidecar.protocol.upstream.Upstream;
import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.protocol.wire.RestReplies;
import a2g.sidecar.protocol.wire.RestReplies.ListedGame;
import a2g.sidecar.protocol.wire.RestReplies.ListedRoom;
import a2g.sidecar.protocol.wire.RestReply;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Backoff;
import a2g.sidecar.support.time.Time;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/** Reads the games, their specs, the lobby and the wallet. It makes no call that changes anything. */
record RestChecks(Upstream upstream, String token, CheckReport report) {

    private static final int MAX_SPECS = 200;
    private static final String TRANSACTIONS = "200";
    private static final int ATTEMPTS = 3;
    private static final long LONGEST_WAIT = 10 * Time.SECOND;

    /** Says whether the transactions can be read. */
    boolean run() {
        games();
        lobby();
        balance();
        boolean readable = transactions();
        refusals();
        return readable;
    }

    private void games() {
        try {
            List<ListedGame> games = RestReplies.games(fetch(RestCall.games()));
            report.worked("Games", games.size() + " listed");
            if (games.stream()
                    .limit(MAX_SPECS)
                    .filter(game -> isUsable(game.gameType()))
                    .toList()
                    .isEmpty()) {
                report.failed("Specs", "no game has a usable one");
            }
        } catch (Problem problem) {
            report.failed("Games", problem.detail());
        }
    }

    private boolean isUsable(String gameType) {
        String step = "Spec of " + gameType;
        try {
            RestCall call = RestCall.spec(gameType, GameSpec.MAX_BYTES);
            RestReply reply = call(call, token);
            if (!reply.isOk() || reply.fault() != null) {
                throw reply.problem(call);
            }
            GameSpec spec = GameSpec.parse(reply.text());
            if (!spec.gameType().equals(gameType)) {
                report.warning(step, "unusable: its front matter's gameType is " + spec.gameType());
                return false;
            }
            report.worked(step, "version " + spec.version());
            spec.describe().path("warnings").forEach(warning -> report.warning(step, warning.asString("")));
            return true;
        } catch (Problem | InvalidSpecException e) {
            report.warning(step, "unusable: " + e.getMessage());
            return false;
        }
    }

    private void lobby() {
        try {
            JsonNode body = fetch(RestCall.lobby());
            List<ListedRoom> rooms = RestReplies.lobby(body);
            if (rooms.isEmpty() && !body.path("rooms").isEmpty()) {
                report.tried(Assumption.ROOM_ID, false, "no room has an id");
                report.failed("Lobby", "no room has an id, so none can be joined");
            } else if (!rooms.isEmpty()
                    && rooms.stream().allMatch(listed -> listed.room().gameType() == null)) {
                report.failed("Lobby", "no room has a gameType, so none can be joined");
            } else {
                report.worked("Lobby", rooms.size() + " rooms");
            }
        } catch (Problem problem) {
            report.failed("Lobby", problem.detail());
        }
    }

    private void balance() {
        try {
            JsonNode body = fetch(RestCall.balance());
            report.tried(
                    Assumption.BALANCE,
                    Json.decimal(body.get("balance")) != null,
                    "it has " + CheckReport.fields(body));
        } catch (Problem problem) {
            report.tried(Assumption.BALANCE, false, problem.detail());
        }
        try {
            report.worked("Wallet's config", "it has " + CheckReport.fields(fetch(RestCall.walletConfig())));
        } catch (Problem problem) {
            report.warning("Wallet's config", problem.detail());
        }
    }

    private boolean transactions() {
        try {
            JsonNode body = fetch(RestCall.transactions(Map.of("limit", TRANSACTIONS)));
            new TransactionChecks(report).run(RestReplies.transactions(body));
            return true;
        } catch (Problem problem) {
            report.tried(Assumption.AMOUNT, false, problem.detail() + " With a loss limit, that stops play.");
            return false;
        }
    }

    private void refusals() {
        RestReply missing = call(RestCall.spec("no-such-game", GameSpec.MAX_BYTES), token);
        if (missing.isRefusal()) {
            JsonNode body = Objects.requireNonNullElse(missing.json(), Json.object());
            report.tried(
                    Assumption.ERROR,
                    body.hasNonNull("code") || body.path("error").hasNonNull("code"),
                    "an unknown game got %d with %s".formatted(missing.status(), CheckReport.fields(body)));
        }
        RestReply stale = call(RestCall.balance(), "expired-token");
        if (!stale.isWorthRetrying()) {
            report.tried(
                    Assumption.UNAUTHORIZED, stale.status() == 401, "a token that is not valid got " + stale.status());
        }
    }

    private JsonNode fetch(RestCall call) {
        return call(call, token).body(call);
    }

    /** A passing fault gets as many tries as it would in play. */
    private RestReply call(RestCall call, String bearer) {
        RestReply reply = callAfter(0, call, bearer);
        for (int attempt = 1;
                attempt < ATTEMPTS && reply.isWorthRetrying() && reply.retryAfter() <= LONGEST_WAIT;
                attempt++) {
            reply = callAfter(Math.max(reply.retryAfter(), Backoff.USUAL.after(attempt)), call, bearer);
        }
        return reply;
    }

    private RestReply callAfter(long nanos, RestCall call, String bearer) {
        CompletableFuture<RestReply> done = new CompletableFuture<>();
        CompletableFuture.delayedExecutor(nanos, TimeUnit.NANOSECONDS)
                .execute(() -> upstream.call(call, bearer, done::complete));
        RestReply reply = done.join();
        if (reply.status() == 429) {
            report.tried(
                    Assumption.RATE_LIMIT,
                    true,
                    "it asked us to wait %d s".formatted(reply.retryAfter() / Time.SECOND));
        }
        return reply;
    }
}
