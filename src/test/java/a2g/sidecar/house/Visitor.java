package a2g.sidecar.house;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.games.wire.Wire;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import org.web3j.crypto.ECKeyPair;
import org.web3j.crypto.Keys;
import org.web3j.crypto.Sign;
import org.web3j.utils.Numeric;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A wallet that speaks raw A2G to a house over loopback. */
final class Visitor {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    record Reply(int status, String text) {
        ObjectNode json() {
            return Wire.read(text);
        }

        String refusal() {
            return status + " " + Wire.text(json(), "code");
        }
    }

    final String address;
    String token = "";
    String sessionId = "";

    private final PracticeHouse house;
    private final ECKeyPair key;

    Visitor(PracticeHouse house, int privateKey) {
        this.house = house;
        key = ECKeyPair.create(BigInteger.valueOf(privateKey));
        address = Keys.toChecksumAddress(Keys.getAddress(key));
    }

    ObjectNode challenge() {
        return get("/api/auth/challenge?address=" + address).json();
    }

    String sign(JsonNode challenge) {
        Sign.SignatureData parts =
                Sign.signPrefixedMessage(Wire.text(challenge, "message").getBytes(StandardCharsets.UTF_8), key);
        return Numeric.toHexString(parts.getR())
                + Numeric.toHexStringNoPrefix(parts.getS())
                + Numeric.toHexStringNoPrefix(parts.getV());
    }

    Reply verify(JsonNode challenge, String signature) {
        return post(
                "/api/auth/verify",
                Wire.write(Wire.object()
                        .put("address", address)
                        .put("signature", signature)
                        .set("nonce", challenge.get("nonce"))));
    }

    /** Signs in, and returns an authenticated socket. */
    Line enter() {
        ObjectNode challenge = challenge();
        ObjectNode session = verify(challenge, sign(challenge)).json();
        token = Wire.text(session, "token");
        sessionId = Wire.text(session, "sessionId");
        return authenticate();
    }

    Line authenticate() {
        Line line = dial();
        line.send("authenticate", "{'protocolVersion':'1.0','token':'" + token + "'}");
        line.next("authenticated");
        return line;
    }

    Line resume(JsonNode lastSeen) {
        Line line = dial();
        line.send(
                "reconnect",
                "{'sessionId':'" + sessionId + "','lastSeenMessageId':'" + Wire.text(lastSeen, "messageId") + "'}");
        return line;
    }

    Line dial() {
        Line line = new Line(HTTP, URI.create(house.url().replace("http", "ws") + "/ws"));
        line.next("hello");
        return line;
    }

    void join(String tableId) {
        assertThat(post("/api/rooms/" + tableId + "/join", "{'buyIn':100}").status())
                .isEqualTo(200);
    }

    BigDecimal balance() {
        return get("/api/wallet/balance").json().path("balance").decimalValue();
    }

    Reply get(String path) {
        return call(path, HttpRequest.newBuilder());
    }

    /** Single quotes stand for double ones. */
    Reply post(String path, String body) {
        return call(path, HttpRequest.newBuilder().POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"'))));
    }

    private Reply call(String path, HttpRequest.Builder request) {
        request.uri(URI.create(house.url() + path))
                .header("Authorization", "Bearer " + token)
                .timeout(Line.PATIENCE);
        HttpResponse<String> response = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Reply(response.statusCode(), response.body());
    }
}
