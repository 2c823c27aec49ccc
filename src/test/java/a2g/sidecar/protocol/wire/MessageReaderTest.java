package a2g.sidecar.protocol.wire;

import static a2g.sidecar.testing.Jsons.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.protocol.wire.ServerMessage.Broken;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessageReaderTest {
    @ParameterizedTest
    @CsvSource({"game_state_update, 65536", "reconnect_state, 1048576"})
    void aFrameMayHaveJustItsLimit(String type, int limit) {
        String frame = "{'type':'" + type + "'}";

        assertThat(read(frame + " ".repeat(limit - frame.length()))).isNotInstanceOf(Broken.class);
        assertThat(((Broken) read(frame + " ".repeat(limit + 1 - frame.length()))).violation())
                .isEqualTo(Violation.MESSAGE_TOO_LARGE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1893456000", "1893456000000", "'1893456000'", "'2030-01-01T01:00:00+01:00'"})
    void anExpiryMayBeSecondsMillisecondsOrADate(String expiresAt) {
        assertThat(read("{'type':'session_extended','expiresAt':" + expiresAt + "}"))
                .isEqualTo(new ServerMessage.SessionExtended(1893456000000L));
    }

    @Test
    void theTopLevelWinsOverThePayload() {
        assertThat(read("{'type':'error','code':'TOP','payload':{'code':'INNER','message':'inner'}}"))
                .isEqualTo(new ServerMessage.Failure("TOP", "inner", null));
    }

    private static ServerMessage read(String frame) {
        return MessageReader.read(quoted(frame).getBytes(StandardCharsets.UTF_8), new Secrets())
                .message();
    }
}
