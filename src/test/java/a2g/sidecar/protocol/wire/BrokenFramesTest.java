package a2g.sidecar.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.protocol.wire.ServerMessage.Broken;
import a2g.sidecar.protocol.wire.ServerMessage.Meant;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BrokenFramesTest {
    private static final Map<String, Meant> TYPES = Map.of(
            "game_action_request", Meant.REQUEST,
            "betting_window_open", Meant.REQUEST,
            "round_result", Meant.RESULT,
            "betting_window_closed", Meant.WINDOW_CLOSE);

    private static final List<String> LAYOUTS = List.of(
            "{HEAD,TABLE,'payload':{FAULT}}",
            "{'payload':{FAULT},TABLE,HEAD}",
            "{HEAD,'payload':{TABLE,FAULT}}",
            "{'payload':{FAULT,TABLE},HEAD}",
            "{FAULT,'tableId':null,HEAD,'payload':{'seat':{'tableId':'other'},TABLE}}");

    static Stream<Named<String>> faults() {
        return Stream.of(
                Named.of("NaN", "'a':NaN,'b':-Infinity"),
                Named.of("trailing comma", "'a':[1,],'b':{'c':1,}"),
                Named.of("missing value", "'a':[1,,2]"),
                Named.of("repeated key", "'a':1,'a':2"),
                Named.of("too deep", "'a':" + "[".repeat(20_000) + "]".repeat(20_000)),
                Named.of("huge exponent", "'a':1e99999999999"),
                Named.of("long number", "'a':" + "9".repeat(100_000)),
                Named.of("long key", "'" + "k".repeat(60_000) + "':1"),
                Named.of("odd numbers", "'a':[01,+1,.5,5.]"),
                Named.of("bad escape", "'a':'\\x'"),
                Named.of("short escape", "'a':'\\u12'"),
                Named.of("raw line break", "'a':'\n'"),
                Named.of("not UTF-8", "'a':'\u00ff'"),
                Named.of("comments", "/* a */ // b\n # c\n 'a':1"),
                Named.of("bare key", "a:1"),
                Named.of("too large", "'a':'" + "x".repeat(70_000) + "'"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void theTypeTheTableAndTheIdAreFoundOnEitherSideOfAFault(String fault) {
        TYPES.forEach((type, meant) -> {
            for (String layout : LAYOUTS) {
                for (String table : List.of("'71'", "71")) {
                    Envelope read = read(layout.replace("HEAD", "'type':'" + type + "','messageId':'m','sequence':4")
                            .replace("TABLE", "'tableId':" + table)
                            .replace("FAULT", fault));

                    assertThat(read)
                            .as(layout)
                            .extracting(Envelope::tableId, Envelope::messageId, Envelope::sequence)
                            .containsExactly("71", "m", 4L);
                    assertThat(((Broken) read.message()).meant()).isEqualTo(meant);
                }
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {",", ",'po", ",'pot':[1,", ",'pot':undefined}}", "}} and more"})
    void whatStandsBeforeTheEndOfTheReadablePartIsKept(String rest) {
        Envelope read = read("{'type':'round_result','messageId':9,'payload':{'tableId':71" + rest);

        assertThat(read).extracting(Envelope::tableId, Envelope::messageId).containsExactly("71", "9");
        assertThat(((Broken) read.message()).meant()).isEqualTo(Meant.RESULT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"7", "'7"})
    void anIdThatIsCutOffNamesNoTable(String start) {
        assertThat(read("{'type':'round_result','tableId':" + start).tableId()).isNull();
    }

    @Test
    void theTopLevelWinsOverThePayload() {
        assertThat(read("{'tableId':'top','payload':{'tableId':'inner','a':NaN}}")
                        .tableId())
                .isEqualTo("top");
    }

    @Test
    void aBrokenFrameWithNoIdIsNeverTakenForAReplay() {
        assertThat(read("{'type':'round_result','timestamp':1,'payload':{'a':NaN}}")
                        .mark())
                .isNull();
    }

    private static Envelope read(String frame) {
        return MessageReader.read(frame.replace('\'', '"').getBytes(StandardCharsets.ISO_8859_1), new Secrets());
    }
}
