package a2g.sidecar.gamespec;

import static a2g.sidecar.gamespec.Specs.ACTIONS;
import static a2g.sidecar.gamespec.Specs.PLAIN;
import static a2g.sidecar.gamespec.Specs.STATE;
import static a2g.sidecar.gamespec.Specs.block;
import static a2g.sidecar.gamespec.Specs.refusal;
import static a2g.sidecar.gamespec.Specs.spec;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.gamespec.schema.Drafts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalsTest {
    static Stream<Arguments> unusable() {
        String aliases = "a0: &a0 [x,x,x,x]\n"
                + IntStream.range(1, 12)
                        .mapToObj(i ->
                                "a#: &a# [*p,*p,*p,*p]\n".replace("#", "" + i).replace("p", "a" + (i - 1)))
                        .collect(Collectors.joining());
        return Stream.of(
                Arguments.of("", "line 1: the front matter is missing"),
                Arguments.of(
                        PLAIN.replace("json-schema\n---", "json-schema"), "line 1: the front matter is never closed"),
                Arguments.of(PLAIN.replace("gameType: high-roll", ""), "line 1: the front matter has no gameType"),
                Arguments.of(PLAIN.replace("turn_based", ""), "line 6: the front matter has no gameModel"),
                Arguments.of(
                        PLAIN.replace(": quit", ": [quit]"),
                        "line 11: the front matter's defaultTimeoutAction is [\"quit\"]"),
                Arguments.of(
                        PLAIN.replace("json-schema", "protobuf"),
                        "line 12: the front matter's schemaFormat is \"protobuf\""),
                Arguments.of(
                        PLAIN.replace("name: High", "name: a: High"), "line 4: the front matter is not valid YAML"),
                Arguments.of(
                        PLAIN.replace("category", "gameType"), "line 5: the front matter gives gameType two values"),
                Arguments.of(front(aliases), "aliases expand to more than"),
                Arguments.of(front("a: &a [*a]\n"), "nested deeper than 32"),
                Arguments.of(front("a: " + "[".repeat(5000) + "\n"), "nested deeper than 32"),
                Arguments.of(front("# x\n".repeat(20_000)), "longer than 65536"),
                Arguments.of(PLAIN + "é".repeat(GameSpec.MAX_BYTES / 2), "larger than 1048576 bytes"),
                Arguments.of(PLAIN + "\n".repeat(50_000), "more than 50000 lines"),
                Arguments.of(PLAIN + "> - 1. a\n".repeat(7000), "20000 list and quote markers"),
                Arguments.of(PLAIN + "# a\n".repeat(2000), "more than 2000 headings"),
                Arguments.of(PLAIN.replace("## Action Schema", "## Notes"), "there is no Action Schema section"),
                Arguments.of(spec("To follow.", block(ACTIONS)), "line 29: the State Schema section holds no schema"),
                Arguments.of(state("{'die':3}"), "line 29: the State Schema section holds no schema"),
                Arguments.of(state("{\n'type':'object',\n}"), "line 34: a block of the State Schema cannot be read"),
                Arguments.of(state("{'type':'object','type':'null'}"), "a key is repeated"),
                Arguments.of(
                        spec(block("{}") + block("{'properties':{"), block(ACTIONS)),
                        "line 35: a block of the State Schema"),
                Arguments.of(
                        spec(block(STATE), block(ACTIONS) + block("{'properties':{,}}")),
                        "a block of the Action Schema"),
                Arguments.of(
                        state("{'properties':{\n'a/b':{\n'type':'objekt'}}}"),
                        "line 34: in the State Schema, properties/a~1b/type must be one of \"array\""),
                Arguments.of(
                        state("{'allOf':[{},\n{'required':'die'}]}"),
                        "line 33: in the State Schema, allOf/1/required must be an array"),
                Arguments.of(state("{'type':'array','items':[{}]}"), "In 2020-12, write prefixItems"),
                Arguments.of(state("{'minimum':0,'exclusiveMinimum':true}"), "the bound itself as exclusiveMinimum"),
                Arguments.of(state("{'properties':{'a':{'required':true}}}"), "name in a required array"),
                Arguments.of(state("{'properties':{'a':{'$id':'#a'}}}"), "write $anchor"),
                Arguments.of(state("{'properties':{'a':{'type':'any'}}}"), "write no type"),
                Arguments.of(state("{'$ref':'#a','definitions':{'a':{'id':'#a'}}}"), "write $id or $anchor"),
                Arguments.of(
                        state("{'properties':{'items':[]},'type':'object'}"), "[], as JSON Schema 2020-12 requires"),
                Arguments.of(state("{'multipleOf':0}"), "multipleOf must be more than 0"),
                Arguments.of(state("{'items':[{}]}"), "items must be an object or a boolean"),
                Arguments.of(state("{'$ref':'#/x/y','x':{'y':{'minimum':'1'}}}"), "minimum must be a number"),
                Arguments.of(
                        state("{'type':'string',\n'pattern':'(a'}"),
                        "line 33: in the State Schema, the pattern \"(a\" cannot be used"),
                Arguments.of(state("{'pattern':'" + "a".repeat(2001) + "'}"), "longer than 2000 characters"),
                Arguments.of(
                        state("{'allOf':[" + Specs.repeat(21, i -> "{'pattern':'" + i + "a".repeat(1000) + "'}")
                                + "]}"),
                        "more than 20000 characters"),
                Arguments.of(state("{'patternProperties':{'[':true}}"), "the pattern \"[\" cannot be used"),
                Arguments.of(state("{'$defs':{'a':{'$id':'x'},'b':{'$id':'x'}}}"), "the $id \"x\" is used twice"),
                Arguments.of(state("{'$ref':'#'}"), "line 32: in the State Schema, a $ref leads back to itself"),
                Arguments.of(
                        state("{'items':{'$ref':'#/$defs/a'},'$defs':{'a':{'not':{'anyOf':[{'$ref':'#/$defs/a'}]}}}}"),
                        "leads back to itself"),
                Arguments.of(state("{'$dynamicAnchor':'a','if':{'$dynamicRef':'#a'}}"), "leads back to itself"),
                Arguments.of(
                        state("{'allOf':[" + Specs.repeat(20_000, i -> "true") + "]}"), "more than 20000 subschemas"));
    }

    private static String front(String yaml) {
        return PLAIN.replace("name:", yaml + "name:");
    }

    private static String state(String schema) {
        return spec(block(schema), block(ACTIONS));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("unusable")
    void namesTheCauseAndTheLine(String markdown, String expected) {
        assertThat(refusal(markdown)).contains(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "other.json",
                "classpath:draft/2020-12/schema",
                Drafts.CURRENT,
                "#/$defs/none",
                "#none",
                "#/type",
                "a b"
            })
    void aReferenceMustResolveInside(String reference) {
        assertThat(refusal(state("{'type':'object','$defs':{'unused':\n{'$ref':'" + reference + "'}}}")))
                .startsWith("line 33: in the State Schema, the $ref \"" + reference + "\" leads to no schema");
    }

    @Test
    void aReferenceToAFileThatExistsIsNotRead(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("outside.json"), "{}");
        assertThat(refusal(state("{'$ref':'" + file.toUri() + "'}"))).contains("leads to no schema");
    }
}
