package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.Stage;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests as bytes on a socket: pipelined, in pieces, and broken. */
class RawHttpTest {
    @AutoClose
    private static final Stage STAGE = new Stage().ready();

    private final KiteTable table = STAGE.seat();
    private final String actionPath = Stage.path(table.window()) + "/action";
    private final List<String> bets = new ArrayList<>();

    @AutoClose
    private Socket connection;

    private InputStream replies;

    /** {@code shows} is a part of the reply's body. */
    private record Exchange(String request, int status, String shows) {}

    @BeforeEach
    void connect() throws IOException {
        connection = new Socket("127.0.0.1", STAGE.sidecar.uri("/").getPort());
        connection.setSoTimeout(20_000);
        connection.setTcpNoDelay(true);
        replies = new BufferedInputStream(connection.getInputStream());
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void pipelinedRequestsOfEveryFormKeepTheirOrder(int seed) throws IOException {
        Random random = new Random(seed);
        for (int batch = 0; batch < 25; batch++) {
            List<Exchange> exchanges = Stream.generate(() -> any(random))
                    .limit(1 + random.nextInt(8))
                    .toList();
            String all = exchanges.stream().map(Exchange::request).collect(Collectors.joining());
            for (int start = 0, end; start < all.length(); start = end) {
                end = Math.min(all.length(), start + 1 + random.nextInt(seed % 2 == 0 ? 60 : 6000));
                send(all.substring(start, end));
            }
            for (Exchange exchange : exchanges) {
                expect(exchange.status(), exchange.shows());
            }
        }
        table.assertServerGot(bets.toArray(String[]::new));
    }

    @Test
    void aBodyThatAwaitsContinueIsAskedFor() throws IOException {
        for (int i = 0; i < 2; i++) {
            String[] request = post(nextBet(), "Expect: 100-continue").split("(?<=\r\n\r\n)");
            send(request[0]);
            expect(100, "");
            send(request[1]);
            expect(202, "sent");
            send(post(nextBet()));
            expect(202, "sent");
        }
        table.assertServerGot(bets.toArray(String[]::new));
    }

    @Test
    void aBodyMayHaveJustItsLimit() throws IOException {
        String bet = nextBet();
        send(post(bet + " ".repeat(65_536 - bet.length())));
        expect(202, "sent");

        send(post(bet + " ".repeat(65_537 - bet.length())));
        expect(413, "REQUEST_TOO_LARGE");

        table.assertServerGot(bet);
    }

    @Test
    void aBodyThatIsCutShortIsNoAction() throws IOException {
        String request = post(nextBet() + "   ");

        send(request.stripTrailing());
        connection.shutdownOutput();

        assertThat(replies.readAllBytes()).asString().doesNotContain("202");
        table.assertServerGot();
    }

    @ParameterizedTest
    @ValueSource(strings = {"zz\r\n", "-1\r\n", "0\r\nnot a trailer\r\n\r\n"})
    void aBodyWithABrokenChunkIsNoAction(String ending) throws IOException {
        send(chunked(nextBet()).replace("\r\n0\r\n\r\n", "\r\n" + ending));

        expect(400, "MALFORMED_REQUEST");
        assertThat(replies.read()).isEqualTo(-1);
        table.assertServerGot();
    }

    @Test
    void aBrokenBodyBehindAnotherRequestIsNoAction() throws IOException {
        send(get("/v1/status") + chunked(nextBet()).replace("\r\n0\r\n\r\n", "\r\nzz\r\n"));

        assertThat(replies.readAllBytes()).asString().doesNotContain("HTTP/1.1 202");
        table.assertServerGot();
    }

    @Test
    void aBodyWhoseConnectionIsResetIsNoAction() throws IOException {
        send(post(nextBet() + " ", "Expect: 100-continue").stripTrailing());
        expect(100, "");

        connection.setSoLinger(true, 0);
        connection.close();

        assertThat(STAGE.sidecar.get("/v1/status").status()).isEqualTo(200);
        table.assertServerGot();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/v1/pause", "/v1/drain", "/v1/tables/TABLE/leave", "DECISION/pass"})
    void aRouteThatNeedsNoBodyDoesNotActOnABrokenOne(String route) throws IOException {
        String decision = actionPath.replace("/action", "");
        String path = route.replace("TABLE", table.id()).replace("DECISION", decision);

        send(head(Stream.of("Transfer-Encoding: chunked")).replace(actionPath, path) + "2\r\n{}\r\nzz\r\n");

        expect(400, "MALFORMED_REQUEST");
        assertThat(STAGE.sidecar.get("/v1/status").text()).contains("READY", quoted("'paused':false"));
        assertThat(STAGE.sidecar.post(actionPath, nextBet()).status()).isEqualTo(202);
    }

    @Test
    void aRefusalDoesNotWaitForTheBody() throws IOException {
        String[] request =
                post(" ".repeat(60_000), "Origin: https://site.example").split("(?<=\r\n\r\n)");

        send(request[0]);
        expect(403, "FORBIDDEN_ORIGIN");

        send(request[1] + post(nextBet()));
        expect(202, "sent");
    }

    @ParameterizedTest
    @ValueSource(strings = {"application/x-www-form-urlencoded", "multipart/form-data", "no type at all"})
    void aBodyIsJsonWhateverItsType(String type) throws IOException {
        send(post(nextBet(), "Content-Type: " + type, "Accept: " + type));

        expect(202, "sent");
    }

    @Test
    void aBrokenUrlGetsAProblem() throws IOException {
        send(get("/v1/tables/100%"));

        expect(400, "MALFORMED_REQUEST");
    }

    @Test
    void aConnectionIsClosedWhenTheAgentAsks() throws IOException {
        send(post(nextBet(), "Connection: close"));

        expect(202, "sent");
        assertThat(replies.read()).isEqualTo(-1);
    }

    /** A server may close after any reply, so long as it does nothing of what it leaves unanswered. */
    @Test
    void aPipelineThatEndsWithCloseSendsOnlyWhatItAnswers() throws IOException {
        send(post(nextBet()) + post(nextBet(), "Connection: close"));

        int answered = new String(replies.readAllBytes(), StandardCharsets.US_ASCII).split("HTTP/1.1 202").length - 1;

        assertThat(answered).isPositive();
        table.assertServerGot(bets.subList(0, answered).toArray(String[]::new));
    }

    @Test
    void aStreamMayFollowAnActionOnItsConnection() throws IOException {
        send(post(nextBet()) + get("/v1/events"));

        expect(202, "sent");
        assertThat(new String(replies.readNBytes(300), StandardCharsets.US_ASCII))
                .startsWith("HTTP/1.1 200")
                .contains("event: status");
    }

    private Exchange any(Random random) {
        return switch (random.nextInt(9)) {
            case 0 -> new Exchange(get("/v1/status"), 200, "READY");
            case 1 -> new Exchange(get("/v1/decisions/next?wait=0.005&tableId=none"), 204, "");
            case 2 -> new Exchange(post("{"), 400, "MALFORMED_REQUEST");
            case 3 -> new Exchange(post(quoted("{'action':'dive'}")), 422, "ACTION_NOT_AVAILABLE");
            case 4 -> new Exchange(post("{}", "Origin: https://site.example"), 403, "FORBIDDEN_ORIGIN");
            case 5 -> new Exchange(chunked(nextBet()), 202, "sent");
            default -> new Exchange(post(nextBet()), 202, "sent");
        };
    }

    private String nextBet() {
        bets.add(quoted("{'action':'wager','colour':'teal','amount':1.%03d}", bets.size()));
        return bets.get(bets.size() - 1);
    }

    private static String get(String target) {
        return "GET " + target + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
    }

    private String post(String body, String... headers) {
        return head(Stream.concat(Stream.of(headers), Stream.of("Content-Length: " + body.length()))) + body;
    }

    private String chunked(String body) {
        return head(Stream.of("Transfer-Encoding: chunked"))
                + "5\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n"
                        .formatted(body.substring(0, 5), body.length() - 5, body.substring(5));
    }

    private String head(Stream<String> headers) {
        return headers.collect(
                Collectors.joining("\r\n", "POST " + actionPath + " HTTP/1.1\r\nHost: localhost\r\n", "\r\n\r\n"));
    }

    private void send(String text) throws IOException {
        connection.getOutputStream().write(text.getBytes(StandardCharsets.US_ASCII));
    }

    private void expect(int status, String shows) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            int letter = replies.read();
            assertThat(letter).as("a whole reply, not '%s'", head).isNotNegative();
            head.append((char) letter);
        }
        Matcher length = Pattern.compile("(?i)content-length: (\\d+)").matcher(head);
        byte[] body = replies.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
        assertThat(head + new String(body, StandardCharsets.US_ASCII))
                .startsWith("HTTP/1.1 " + status)
                .contains(shows);
    }
}
