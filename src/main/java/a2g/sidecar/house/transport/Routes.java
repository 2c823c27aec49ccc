package a2g.sidecar.house.transport;

import a2g.sidecar.games.wire.Refusal;
import a2g.sidecar.games.wire.Wire;
import a2g.sidecar.house.account.Challenge;
import a2g.sidecar.house.account.HouseAccount;
import a2g.sidecar.house.server.House;
import a2g.sidecar.house.server.HouseSession;
import io.netty.channel.EventLoop;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.http.server.WebsocketServerSpec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A2G's REST calls, and the upgrade to its WebSocket. */
public final class Routes {
    private static final Pattern SPEC = Pattern.compile("GET /api/games/([^/]+)/spec");
    private static final Pattern SEAT = Pattern.compile("POST /api/rooms/([^/]+)/(join|leave)");
    private static final String BEARER = "Bearer ";
    private static final int USUAL_PAGE = 50;
    private static final int MAX_PAGE = 200;

    private record Reply(int status, String contentType, String body) {
        static Reply json(int status, JsonNode body) {
            return new Reply(status, "application/json", Wire.write(body));
        }
    }

    private final House house;
    private final Scheduler houseThread;

    public Routes(House house, EventLoop loop) {
        this.house = house;
        houseThread = Schedulers.fromExecutor(loop);
    }

    public Mono<Void> serve(HttpServerRequest request, HttpServerResponse response) {
        if (request.uri().equals("/ws") && request.requestHeaders().contains("Upgrade", "websocket", true)) {
            return response.sendWebsocket(
                    (in, out) -> ChannelSocket.converse(house, in),
                    WebsocketServerSpec.builder()
                            .maxFramePayloadLength(Wire.MAX_BYTES)
                            .build());
        }
        return request.receive()
                .asByteArray()
                .collect(ByteArrayOutputStream::new, Routes::appendWithinLimit)
                .flatMap(body -> route(request, body.toString(StandardCharsets.UTF_8)))
                .onErrorResume(Refusal.class, refusal -> Mono.just(Reply.json(status(refusal), refusal.toJson())))
                .flatMap(reply -> response.status(reply.status())
                        .header("Content-Type", reply.contentType())
                        .sendString(Mono.just(reply.body()), StandardCharsets.UTF_8)
                        .then());
    }

    private Mono<Reply> route(HttpServerRequest request, String body) {
        Query query = new Query(request.uri());
        String call = request.method().name() + " " + query.path();
        return switch (call) {
            case "GET /api/auth/challenge" -> {
                Challenge challenge = house.challenges()
                        .issue(request.requestHeaders().get("Host", ""), query.text("address"), house.now());
                yield Mono.just(Reply.json(
                        200, Wire.object().put("message", challenge.message()).put("nonce", challenge.nonce())));
            }
            case "POST /api/auth/verify" -> verify(Wire.read(body));
            default -> Mono.just(signedIn(session(request), call, query, body));
        };
    }

    private Mono<Reply> verify(JsonNode request) {
        Challenge challenge =
                house.challenges().claim(Wire.text(request, "nonce"), Wire.text(request, "address"), house.now());
        return Mono.fromCallable(() -> challenge.signedBy(Wire.text(request, "signature")))
                .subscribeOn(Schedulers.boundedElastic())
                .publishOn(houseThread)
                .map(genuine -> {
                    if (!genuine) {
                        throw new Refusal(
                                "AUTH_INVALID",
                                "The signature is not this wallet's EIP-191 signature of the challenge.");
                    }
                    return Reply.json(200, house.signIn(challenge.address()));
                });
    }

    private Reply signedIn(HouseSession session, String call, Query query, String body) {
        Matcher spec = SPEC.matcher(call);
        if (spec.matches()) {
            return new Reply(
                    200, "text/markdown; charset=utf-8", house.catalog().spec(spec.group(1)));
        }
        Matcher seat = SEAT.matcher(call);
        if (seat.matches()) {
            return Reply.json(
                    200,
                    seat.group(2).equals("join")
                            ? session.join(seat.group(1), body.isBlank() ? Wire.object() : Wire.read(body))
                            : session.leave(seat.group(1)));
        }
        HouseAccount account = session.account();
        return switch (call) {
            case "GET /api/games" -> Reply.json(200, house.catalog().listing());
            case "GET /api/lobby" -> Reply.json(200, house.lobby().listing());
            case "POST /api/rooms" -> Reply.json(201, house.lobby().create(Wire.read(body)));
            case "GET /api/wallet/balance" ->
                Reply.json(
                        200,
                        currency()
                                .put("walletAddress", account.address())
                                .put("balance", account.balance())
                                .set("netByGame", account.netByGame()));
            case "GET /api/wallet/config" ->
                Reply.json(
                        200,
                        currency().put("decimals", 2).put("playMoney", true).put("practiceHouse", true));
            case "GET /api/wallet/transactions" ->
                Reply.json(
                        200,
                        account.transactions(
                                query.time("startDate", LocalTime.MIN, Instant.MIN),
                                query.time("endDate", LocalTime.MAX, Instant.MAX),
                                Math.min(MAX_PAGE, query.count("limit", USUAL_PAGE)),
                                query.count("offset", 0)));
            default -> throw new Refusal("NOT_FOUND", "A2G has no call with this method and path.");
        };
    }

    private HouseSession session(HttpServerRequest request) {
        String header = request.requestHeaders().get("Authorization", "");
        if (!header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            throw new Refusal(
                    "AUTH_REQUIRED",
                    "This is an A2G server. Sign in at /api/auth/challenge and send the token as a Bearer token.");
        }
        return house.sessionByToken(header.substring(BEARER.length()).strip());
    }

    private static ObjectNode currency() {
        return Wire.object().put("currency", "PLAY");
    }

    private static void appendWithinLimit(ByteArrayOutputStream body, byte[] more) {
        if (body.size() + more.length > Wire.MAX_BYTES) {
            throw new Refusal("REQUEST_TOO_LARGE", "A request body may have " + Wire.MAX_BYTES + " bytes.");
        }
        body.writeBytes(more);
    }

    private static int status(Refusal refusal) {
        return switch (refusal.code()) {
            case "AUTH_REQUIRED", "AUTH_INVALID" -> 401;
            case "NOT_FOUND", "TABLE_NOT_FOUND", "GAME_NOT_FOUND" -> 404;
            case "TABLE_FULL", "INSUFFICIENT_BALANCE", "TOO_MANY_ROOMS", "RULES_FAILED" -> 409;
            case "REQUEST_TOO_LARGE" -> 413;
            case "RATE_LIMITED" -> 429;
            case "INTERNAL_ERROR" -> 500;
            default -> 400;
        };
    }
}
