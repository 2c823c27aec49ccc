package a2g.sidecar.support.json;

import static a2g.sidecar.testing.Jsons.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class JsonTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"0.10", "100", "123456789012345678901234567890.000000000000000001", "-0.000000000000000001"})
    void numbersKeepTheirDigits(String number) throws MalformedJsonException {
        assertThat(Json.text(Json.parse(number))).isEqualTo(number);
    }

    @Test
    void eachLimitAdmitsItsOwnValueAndNoMore() throws MalformedJsonException {
        Map<IntFunction<String>, Integer> limits = Map.of(
                size -> "[".repeat(size) + "]".repeat(size), 128,
                size -> "9".repeat(size), 1000,
                size -> "1e" + size, 400,
                size -> "1e-" + size, 400);

        for (Map.Entry<IntFunction<String>, Integer> limit : limits.entrySet()) {
            JsonNode largest = Json.parse(limit.getKey().apply(limit.getValue()));
            assertThat(Json.parseStored(Json.bytes(Json.array().add(largest))).size())
                    .as("stored and read back")
                    .isOne();
            assertThatThrownBy(() -> Json.parse(limit.getKey().apply(limit.getValue() + 1)))
                    .isInstanceOf(MalformedJsonException.class)
                    .hasMessageContaining(limit.getValue().toString());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ' '                          | empty
            {"hunter":1,"hunter":2}      | repeated
            {"hunter":NaN}               | NaN
            {} "hunter"                  | more follows
            {"a":hunter}                 | line 1
            """)
    void anErrorNamesItsCauseAndQuotesNothing(String text, String cause) {
        assertThatThrownBy(() -> Json.parse(text)).hasMessageContaining(cause).hasMessageNotContaining("hunter");
    }

    @Test
    void aByteOrderMarkIsSkippedAndOutputIsAscii() throws MalformedJsonException {
        assertThat(Json.text(Json.parse("\ufeff[\"\u00e9\u2028\"]\r\n"))).isEqualToIgnoringCase("[\"\\u00e9\\u2028\"]");
    }

    @Test
    void lineBreaksAndAllBeyondAsciiAreEscapedInNamesAndValues() {
        String text = "/\"\\\n\r\t\b\f\0\177\u00e9\ud83c\udca1\ud800";
        String written = "\"/\\\"\\\\\\n\\r\\t\\b\\f\\u0000\177\\u00E9\\uD83C\\uDCA1\\uD800\"";

        assertThat(Json.text(Json.object().put(text, text))).isEqualTo("{" + written + ":" + written + "}");
    }

    @Test
    void anExponentIsWrittenOut() throws MalformedJsonException {
        assertThat(Json.text(Json.parse("[1e3,1.50e-7]"))).isEqualTo("[1000,0.000000150]");
    }

    @Test
    void onlyUtf8IsRead() {
        assertThatThrownBy(() -> Json.parse("[1]".getBytes(StandardCharsets.UTF_16)))
                .hasMessageContaining("not valid JSON");
    }

    @Test
    void anEncodedPartIsCopiedIntoPlaceHoweverLarge() {
        JsonNode large = Json.encoded(Json.array().add("\u00e9".repeat(100_000)));

        assertThat(Json.text(Json.array().add(large).add(1))).isEqualTo("[[\"" + "\\u00E9".repeat(100_000) + "\"],1]");
    }

    @Test
    void aFingerprintIgnoresSpellingAndNothingElse() {
        assertThat(Fingerprint.of(json("{'a':1.50,'b':[1,2]}")))
                .isEqualTo(Fingerprint.of(json("{'b':[1,2.0],'a':15e-1}")));
        assertThat(Stream.of(
                                "{'a':1,'b':2}",
                                "{'a':2,'b':1}",
                                "{'a':'1','b':2}",
                                "[1,2]",
                                "[2,1]",
                                "[[1,2]]",
                                "null",
                                "false",
                                "''")
                        .map(text -> Fingerprint.of(json(text))))
                .doesNotHaveDuplicates();
    }

    @Test
    void scalarsAreReadWithoutWhatIsNested() throws MalformedJsonException {
        byte[] line = "x{\"a\":\"b\",\"c\":{\"a\":[1]},\"d\":0.10,\"e\":[{}],\"f\":true,\"g\":null,\"h\":7}x"
                .getBytes(StandardCharsets.US_ASCII);

        assertThat(Json.text(Json.parseStoredScalars(line, 1, line.length - 1, fields -> false)))
                .isEqualTo("{\"a\":\"b\",\"d\":0.10,\"f\":true,\"g\":null,\"h\":7}");
        assertThat(Json.text(Json.parseStoredScalars(line, 1, line.length - 1, fields -> fields.has("d"))))
                .isEqualTo("{\"a\":\"b\",\"d\":0.10}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "[]", "{\"a\":", "{\"a\":1", "{\"a\":{\"b\":[}}", "{\"a\":1e999}", "{}{}"})
    void aDamagedRecordHasNoScalars(String text) {
        byte[] line = text.getBytes(StandardCharsets.US_ASCII);

        assertThatThrownBy(() -> Json.parseStoredScalars(line, 0, line.length, fields -> false))
                .isInstanceOf(MalformedJsonException.class);
    }
}
