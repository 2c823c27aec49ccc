package a2g.sidecar.protocol.wire;

import static a2g.sidecar.testing.Jsons.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.support.json.Json;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplyReaderTest {
    private final Secrets secrets = new Secrets();
    private long mostReserved;

    @Test
    void aLobbyGivesEachRoomThatHasAnIdAsATable() {
        secrets.add("a-known-secret");

        RestReply reply = read(
                RestCall.lobby(),
                "\uFEFF{'é':{'rooms':1},'rooms':[ {'minBuyin':1.50,'id':7} ,[{'id':8}],{},3,"
                        + "{'id':'b','note':'a-known-secret'}],'more':[]}");

        assertThat(RestReplies.lobby(reply.body(RestCall.lobby())))
                .map(listed -> Json.text(listed.table()))
                .containsExactly(
                        quoted("{'tableId':'7','minBuyin':1.50}"), quoted("{'tableId':'b','note':'[hidden]'}"));
    }

    @Test
    void aLobbyNeedsFarLessThanItsTree() {
        String room = "{'id':'r','players':[" + "{},".repeat(200) + "{}]}";
        String lobby = "{'rooms':[" + (room + ",").repeat(999) + room + "]}";

        assertThat(RestReplies.lobby(read(RestCall.lobby(), lobby).body(RestCall.lobby())))
                .hasSize(1000);
        assertThat(mostReserved).isBetween(2L * lobby.length(), 3L * lobby.length());
    }

    @ParameterizedTest
    @CsvSource({"{}, 80", "1e400, 400"})
    void aValueIsReservedByWhatItBecomesAndNotByItsText(String value, long bytes) {
        read(RestCall.balance(), "[" + (value + ",").repeat(1000) + "0]");

        assertThat(mostReserved).isGreaterThan(1000 * bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"12.50", "'text'", "null", "[1]", "{'a':{}}"})
    void anyJsonValueIsABody(String body) {
        assertThat(Json.text(read(RestCall.balance(), " " + body).body(RestCall.balance())))
                .isEqualTo(quoted(body));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "---\ngameType: g", "{} {}", "{'a':1,'a':2}", "[1,", "\0[\0]"})
    void whatIsNotJsonIsKeptAsText(String body) {
        assertThat(read(RestCall.balance(), body)).isEqualTo(new RestReply(200, null, quoted(body), null, 0));
    }

    private RestReply read(RestCall call, String body) {
        return new ReplyReader(
                        quoted(body).getBytes(StandardCharsets.UTF_8),
                        secrets,
                        bytes -> mostReserved = Math.max(mostReserved, bytes))
                .read(call, 200, 0);
    }
}
