package a2g.sidecar.house;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.games.wire.Wire;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class SessionTest extends HouseFixture {
    @Test
    void aNonceWorksOnceForFiveMinutesAndOnlyWithItsWalletsSignature() {
        ObjectNode used = visitor.challenge();
        assertThat(Wire.text(used, "message")).startsWith("127.0.0.1:" + house.port() + " wants");
        assertThat(visitor.verify(used, visitor.sign(used)).status()).isEqualTo(200);
        assertThat(visitor.verify(used, visitor.sign(used)).refusal()).isEqualTo("401 AUTH_INVALID");
        ObjectNode forged = visitor.challenge();
        assertThat(visitor.verify(forged, new Visitor(house, 2).sign(forged)).refusal())
                .isEqualTo("401 AUTH_INVALID");
        ObjectNode stale = visitor.challenge();
        advance(300_000);
        assertThat(visitor.verify(stale, visitor.sign(stale)).refusal()).isEqualTo("401 AUTH_INVALID");
        assertThat(visitor.get("/api/lobby").status()).isEqualTo(401);
    }

    @Test
    void aSocketMustAuthenticateWithinTenSeconds() {
        Line line = visitor.dial();
        line.send("balance_query", "{}");
        assertThat(line.nextError()).isEqualTo("AUTH_REQUIRED");
        line.send("authenticate", "{'protocolVersion':'2.0'}");
        assertThat(line.nextError()).isEqualTo("VERSION_UNSUPPORTED");
        line.send("authenticate", "{'protocolVersion':'1.0','token':'wrong'}");
        assertThat(line.nextError()).isEqualTo("AUTH_INVALID");
        advance(10_000);
        assertThat(line.nextError()).isEqualTo("AUTH_REQUIRED");
        line.awaitClosed();
    }

    @Test
    void aSecondSocketEndsTheFirst() {
        Line first = visitor.enter();
        Line second = visitor.authenticate();
        first.awaitClosed();
        assertThat(second.sync().path("balance").intValue()).isEqualTo(1000);
    }

    @Test
    void heartbeatsGoBothWays() {
        Line line = visitor.enter();
        line.send("heartbeat", "{'direction':'ping'}");
        ObjectNode pong = line.next("heartbeat");
        assertThat(Wire.text(pong, "direction")).isEqualTo("pong");
        assertThat(UUID.fromString(Wire.text(pong, "messageId"))).matches(id -> id.version() == 4 && id.variant() == 2);
        advance(30_000);
        assertThat(Wire.text(line.next("heartbeat"), "direction")).isEqualTo("ping");
        assertThat(line.pings).hasValue(1);
    }

    @Test
    void aSessionIsWarnedAndExtendedAndEndsWhenIdle() {
        Line line = visitor.enter();
        for (int minutes = 0; minutes < 24 * 60 - 15; minutes += 25) {
            line.sync();
            advance(25 * 60_000);
        }
        line.sync();
        advance(10 * 60_000);
        long expiresAt = line.next("session_expiring").path("expiresAt").longValue();
        line.send("session_extend", "{}");
        assertThat(line.next("session_extended").path("expiresAt").longValue()).isGreaterThan(expiresAt + 80_000);
        advance(29 * 60_000);
        assertThat(visitor.balance()).isEqualByComparingTo("1000");
        advance(30 * 60_000);
        assertThat(line.nextError()).isEqualTo("AUTH_EXPIRED");
    }

    @Test
    void aNewSignInFreesTheSeatsOfTheLast() {
        Line old = visitor.enter();
        sit(old, "blackjack-1");
        Line fresh = visitor.enter();
        assertThat(old.nextError()).isEqualTo("AUTH_EXPIRED");
        assertThat(visitor.balance()).isEqualByComparingTo("1000");
        assertThat(sit(fresh, "blackjack-1").at("/payload/chips").intValue()).isEqualTo(100);
    }

    @Test
    void aMalformedFrameIsRefusedAndAnOversizedOneClosesTheSocket() {
        Line line = visitor.enter();
        for (String text : List.of("", "[]", "{", "{} {}", "{\"a\":1,\"a\":2}", "{\"a\":1e99999999999}")) {
            line.sendRaw(text);
            assertThat(line.nextError()).as(text).isEqualTo("INVALID_REQUEST");
        }
        line.sendRaw("{}" + " ".repeat(Wire.MAX_BYTES - 2));
        line.sync();
        line.sendRaw("{}" + " ".repeat(Wire.MAX_BYTES - 1));
        line.awaitClosed();
    }
}
