package a2g.sidecar.testing;

import static a2g.sidecar.testing.Jsons.quoted;

import a2g.sidecar.support.json.Json;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.StringNode;

/** An A2G server that signs anyone in and seats them. All else it does only when a test says so. */
public final class ScriptedServer implements AutoCloseable {
    public static final String GAME = "kite-duel";
    public static final String SESSION_ID = "session-of-the-kite-flyer";

    public final Inbox<Request> requests = new Inbox<>();
    public final ScriptedSocket socket = new ScriptedSocket();
    private final Map<String, String> rooms = new ConcurrentHashMap<>();
    private final Map<String, Scripted> standing = new ConcurrentHashMap<>();
    private final Map<String, Queue<Scripted>> once = new ConcurrentHashMap<>();
    private final AtomicInteger tokens = new AtomicInteger();
    private final DisposableServer server;

    /** {@code target} is the path and query as they were sent. */
    public record Request(String path, String target, String authorization, String body) {}

    /** A reply. {@code headers} are names and values in turn. */
    public record Scripted(int status, String body, String... headers) {
        /** The call is received, and its connection closed with no reply. */
        public static final Scripted LOST = new Scripted(0, "");

        public static Scripted ok(String json, Object... values) {
            return new Scripted(200, quoted(json, values));
        }

        public static Scripted error(int status, String code) {
            return new Scripted(status, quoted("{'code':'%s','message':'No.'}", code));
        }
    }

    public ScriptedServer() {
        this(HttpServer.create());
    }

    public ScriptedServer(SslContext tls) {
        this(HttpServer.create().secure(spec -> spec.sslContext(tls)));
    }

    private ScriptedServer(HttpServer base) {
        publish(GAME, "1.0", spec());
        always("/api/wallet/transactions", Scripted.ok("{'transactions':[],'total':0}"));
        server = base.host("127.0.0.1").port(0).handle(this::handle).bindNow();
    }

    public static String spec() {
        try (InputStream file = ScriptedServer.class.getResourceAsStream("/scripted/kite-duel.md")) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return server.port();
    }

    public String url() {
        return "http://127.0.0.1:" + port();
    }

    /** The token that was granted last. */
    public String token() {
        return "token-of-sign-in-" + tokens.get();
    }

    /** Lists this game alone, and serves its spec. */
    public void publish(String gameType, String version, String markdown) {
        always("/api/games", Scripted.ok("{'games':[{'gameType':'%s','specVersion':'%s'}]}", gameType, version));
        always("/api/games/" + gameType + "/spec", new Scripted(200, markdown));
    }

    public void openRoom(String id, String gameType) {
        rooms.put(id, gameType);
    }

    public void always(String path, Scripted reply) {
        standing.put(path, reply);
    }

    /** Replies for the next calls to the path, one each. */
    public void next(String path, Scripted... replies) {
        once.computeIfAbsent(path, key -> new ConcurrentLinkedQueue<>()).addAll(List.of(replies));
    }

    public List<Request> calls(String path) {
        return requests.all(request -> request.path().equals(path));
    }

    @Override
    public void close() {
        socket.cut();
        server.disposeNow();
    }

    private Mono<Void> handle(HttpServerRequest http, HttpServerResponse response) {
        String path = http.uri().replaceFirst("\\?.*", "");
        return path.equals("/ws") && once.getOrDefault(path, new ArrayDeque<>()).isEmpty()
                ? response.sendWebsocket(socket::serve)
                : http.receive().aggregate().asString().defaultIfEmpty("").flatMap(body -> {
                    Request request =
                            new Request(path, http.uri(), http.requestHeaders().get("Authorization"), body);
                    Scripted reply = choose(request, http.requestHeaders().get("Host"));
                    requests.add(request);
                    return send(reply, response);
                });
    }

    private static Mono<Void> send(Scripted reply, HttpServerResponse response) {
        if (reply == Scripted.LOST) {
            response.withConnection(connection -> connection.channel().close());
            return Mono.never();
        }
        for (int i = 0; i < reply.headers().length; i += 2) {
            response.header(reply.headers()[i], reply.headers()[i + 1]);
        }
        return response.status(reply.status())
                // A packed body is given as one character for each byte.
                .sendString(
                        Mono.just(reply.body()),
                        List.of(reply.headers()).contains("gzip")
                                ? StandardCharsets.ISO_8859_1
                                : StandardCharsets.UTF_8)
                .then();
    }

    private Scripted choose(Request request, String host) {
        String path = request.path();
        Scripted scripted = once.containsKey(path) ? once.get(path).poll() : null;
        if (scripted != null || standing.containsKey(path)) {
            return scripted == null ? standing.get(path) : scripted;
        }
        if (path.matches("/api/rooms/[^/]+/(join|leave)")) {
            return Scripted.ok("{}");
        }
        return switch (path) {
            case "/api/auth/challenge" -> challenge(host, request.target().replaceFirst(".*address=", ""));
            case "/api/auth/verify" -> {
                tokens.incrementAndGet();
                yield Scripted.ok("{'token':'%s','sessionId':'%s'}", token(), SESSION_ID);
            }
            case "/api/lobby" -> {
                ArrayNode listed = Json.array();
                rooms.forEach((id, game) ->
                        listed.addObject().put("id", id).put("gameType", game).put("minBuyin", 10));
                yield Scripted.ok("{'rooms':%s}", listed);
            }
            default -> Scripted.error(404, "NOT_FOUND");
        };
    }

    public static Scripted challenge(String domain, String address) {
        String message = """
                %s wants you to sign in with your Ethereum account:
                %s

                Fly a kite

                URI: https://%1$s
                Version: 1
                Chain ID: 1
                Nonce: windward42
                Issued At: %s""".formatted(domain, address, Instant.now());
        return Scripted.ok("{'message':%s,'nonce':'windward42'}", StringNode.valueOf(message));
    }
}
