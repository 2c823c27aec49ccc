package a2g.sidecar.gamespec;

import static a2g.sidecar.gamespec.Specs.PLAIN;
import static a2g.sidecar.gamespec.Specs.STATE;
import static a2g.sidecar.gamespec.Specs.block;
import static a2g.sidecar.gamespec.Specs.json;
import static a2g.sidecar.gamespec.Specs.parse;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.gamespec.document.SpecVersion;
import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.gamespec.schema.Drafts;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class DocumentFormsTest {
    static Stream<String> spellings() {
        return Stream.of(
                "\uFEFF" + PLAIN.replace("\n", "\r\n"),
                PLAIN.replace("\n", "\r"),
                "> ## Rules\n> See the index.\n\n---\n\n" + PLAIN,
                "<!--\n---\ngameType: old\n---\n-->\n{/* generated\n---\n*/}\nimport Tabs from '@theme/Tabs';\n\n"
                        + PLAIN,
                "---\ntitle: A page\n---\n" + PLAIN,
                state("<Tabs>\n  <Tab title=\"a\">\n" + ("What is seen:\n" + block(STATE) + "\nAnd so on.").indent(6)
                        + "  </Tab>\n</Tabs>"),
                state("<CodeGroup>\n" + (block("{'die':3}") + "\n" + block(STATE)).replaceAll("(?m)^", "\t")
                        + "</CodeGroup>"),
                state("<details><summary>Show</summary> it\n"
                        + ("<!--\n" + block("{'type':'null'}") + "-->\n" + block(STATE)).indent(4) + "</details>"),
                state("{/*\n" + block("{'type':'null'}") + "*/}\n=== \"JSON\"\n"
                        + block(STATE).indent(4)),
                PLAIN.replaceAll(
                        "(## \\w+ Schema)\n\n(.*)\n(.*)\n```",
                        "<Accordion\n  title=\"a\"\n>\n    $1\n    $2\n    $3\n    ```\n</Accordion>"),
                "\n \n\uFEFF" + PLAIN,
                PLAIN.replace("\n", " \t\n"),
                PLAIN.replace("\n\n", "\n"),
                PLAIN.replace("json-schema\n---", "json-schema\n..."),
                PLAIN.replace("players:\n  min: 1\n  max: 4", "one: &one 1\nplayers: {min: *one, max: 4} # seats 🎲"),
                headings("### 4. **$1**").replace("State Schema", "STATE SCHEMA"),
                headings("# 2.1) _$1_: #"),
                headings("###### 🎲 `$1` {#anchor}"),
                headings("## IV. [$1](#top) <a id=\"x\"></a>"),
                headings("## Section 3 — :game_die: $1"),
                headings("## A. $1"),
                headings("## 1️⃣&nbsp;$1 (required)"),
                headings("##$1"),
                headings("## 4. <$1>"),
                PLAIN.replace(" Schema", " Schema (JSON)")
                        .replace("Roll once.", "### Action schema\n\n" + block("{'action':'quit'}")),
                headings("### $1").replace("### Action Schema", "### Action Schema\n\n### Rules"),
                state(block(STATE) + block("{'die':3,'properties':['Park Lane', ...]}")),
                headings("##\u00a0$1"),
                headings("<h2>$1</h2>"),
                headings("$1\n------"),
                headings("$1\n" + "-".repeat(80)),
                headings("$1\n==="),
                PLAIN.replace(" Schema", "-schema"),
                PLAIN.replace("State Schema", "Game State JSON Schema").replace("Action Schema", "Action Schemas"),
                PLAIN.replace("## Action Schema", "#### Action Schema").replace("## Result", "# Result"),
                PLAIN.replace("```json", "```JSON title=\"a\" theme={null}"),
                PLAIN.replace("```json", "```").replace("```", "~~~~"),
                PLAIN.replace("```json", "```javascript"),
                PLAIN.replace("```json\n{", "```jsonc\n// a \"note\n{ /* and\n more */")
                        .replace("]}\n", "],}\n"),
                PLAIN.replaceAll("(?m)^(```|\\{)", "   $1"),
                PLAIN.replaceAll("(?m)^(```|\\{)", "    $1"),
                PLAIN.replaceAll("(?m)^(```|\\{)", "> $1"),
                PLAIN.replaceAll("(?m)^(```|\\{)", "     $1").replace("     ```json", "- a\n  1. b\n     ```json"),
                PLAIN.replaceAll("```json\n(.*)\n```", "    $1"),
                PLAIN.replaceAll("(```json\n.*\n```)", "<details>\n<summary>Show</summary>\n$1\n</details>"),
                PLAIN.replace("Roll once.", "````\n## State Schema\n" + block("{'type':'null'}") + "````"),
                PLAIN.replace("Roll once.", "<!--\n## State Schema\n" + block("{'type':'null'}") + "-->"),
                PLAIN.replace("Roll once.", "## State Schema\n\nSee below."),
                PLAIN + "\n## Variants\n\n### State Schema\n\n" + block("{'type':'null'}"),
                state("### Overview\n\n### Examples\n\n" + block("{'die':3}") + "### The result schema's twin\n\n"
                        + block(STATE)),
                state("## Definition\n\n" + block(STATE)),
                state(block(STATE) + "## Appendix\n\n" + block("{'type':'object'}")),
                state(block("{}")
                        + block("{'type':'fold'}")
                        + block("{'title':'x','items':[1]}")
                        + block(STATE)
                        + block("[1]")),
                state(block("{'type':'submit_action','payload':{}}") + block("{'die': ...}")
                        + "```ts\ntype A = {}\n```\n" + block(STATE)),
                state(block("{'die':3}") + block(STATE.replace("{'type':'object'", "{'x-ui':1,'type':'object'"))),
                state(block(STATE.replace(
                        "'required'",
                        "\n".repeat(3) + " ".repeat(200) + "'examples':[\n" + "{'die':1},\n".repeat(700)
                                + "{'die':1}],'required'"))),
                state(block("{'$id':'die.json','maximum':6,'type':'integer'}")
                        + block("{'properties':{'die':{'$ref':'die.json'}}}")));
    }

    private static String headings(String form) {
        return PLAIN.replaceAll("(?m)^## (.*)", form);
    }

    private static String state(String section) {
        return Specs.spec(section, block(Specs.ACTIONS));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("spellings")
    void anotherSpellingPlaysTheSame(String markdown) {
        GameSpec spec = parse(markdown);
        assertThat(spec.markdown()).isEqualTo(markdown);
        assertThat(List.of(spec.gameType(), spec.defaultAction())).containsExactly("high-roll", "quit");
        assertThat(spec.checkState(json("{'die':6}"))).isEmpty();
        assertThat(spec.checkState(json("{'die':7}")))
                .containsExactly(new Fault("/die", "die must be at most 6, not 7"));
        assertThat(spec.checkResult(json("{}"))).containsExactly(new Fault("/winners", "winners is required"));
        assertThat(Specs.faults(spec, "{'action':'roll'}", Specs.OFFERS))
                .extracting(Fault::path)
                .containsExactly("/amount");
        assertThat(spec.describe().get("players")).isEqualTo(json("{'min':1,'max':4}"));
        assertThat(spec.describe().at("/sections/Overview").stringValue()).isEqualTo("The higher die wins.");
        assertThat(spec.describe().get("warnings")).isEmpty();
    }

    @Test
    void describesItselfWithAFreshCopy() {
        GameSpec spec =
                parse(PLAIN + "\n## 9. House *notes*\n\nBe kind.\n\n### Tips\n\nNone.\n\n## Rake\n\nStill none.");
        spec.describe().removeAll();
        ObjectNode described = spec.describe();
        assertThat(described.at("/schemas/state")).isEqualTo(json(STATE));
        assertThat(described.at("/schemas/action")).isEqualTo(json(Specs.ACTIONS));
        assertThat(described.get("houseEdge").stringValue()).isEqualTo("2%");
        assertThat(described.at("/sections/House notes").stringValue()).isEqualTo("Be kind.\n\n### Tips\n\nNone.");
        assertThat(described.at("/sections/Rake").stringValue()).isEqualTo("None.\n\nStill none.");
    }

    @Test
    void yamlDoesNotRespellWhatIsText() {
        GameSpec spec = parse(
                PLAIN.replace("\"1.2.0\"", "1.10").replace("high-roll", "021").replace(": quit", ": no"));
        assertThat(spec.version()).isEqualTo(new SpecVersion(1, 10, 0, ""));
        assertThat(List.of(spec.gameType(), spec.defaultAction())).containsExactly("021", "no");
    }

    @Test
    void otherLacksAreWarnings() {
        GameSpec spec = parse(PLAIN.replace("## Rake", "")
                .replace("\"1.2.0\"", "latest")
                .replace("name: High roll", "")
                .replace("\"maximum\"", "\"maximun\""));
        assertThat(spec.version()).isNull();
        assertThat(spec.describe().get("warnings").valueStream().map(JsonNode::stringValue))
                .containsExactly(
                        "line 1: the front matter has no name",
                        "line 3: the front matter's version is \"latest\"; write it as in 1.0.0",
                        "line 1: there is no Rake section",
                        "line 32: in the State Schema, \"maximun\" is not a keyword of JSON Schema 2020-12, and checks nothing");
    }

    @Test
    void aBlockForAPartDoesNotOpenTheState() {
        for (String mark :
                List.of("'$schema':'" + Drafts.CURRENT + "',", "'dependentRequired':{'availableActions':[]},")) {
            GameSpec spec = parse(state(block("{'properties':{'pips':{}}}") + block("{" + mark + STATE.substring(1))));
            assertThat(spec.checkState(json("{'die':7}"))).isNotEmpty();
            assertThat(spec.describe().at("/warnings/0").stringValue())
                    .startsWith("line 32: this block of the State Schema is not used");
        }
    }

    @Test
    void aSubheadingTellsAPartFromTheWhole() {
        String mark = "{'$schema':'" + Drafts.CURRENT + "',";
        for (String section : List.of(
                block(STATE) + "### An offer\n" + block(mark + "'required':['type']}"),
                block("{'required':['type']}") + "### Full schema\n" + block(mark + STATE.substring(1)))) {
            GameSpec spec = parse(state(section));
            assertThat(spec.checkState(json("{'die':6}"))).isEmpty();
            assertThat(spec.checkState(json("{'type':'quit'}")))
                    .extracting(Fault::path)
                    .containsExactly("/die");
        }
    }

    @Test
    void severalStateSchemasAreAlternatives() {
        GameSpec spec = parse(state(block(STATE) + block("{'type':'object','required':['window']}")));
        assertThat(spec.checkState(json("{'window':1}"))).isEmpty();
        assertThat(spec.checkState(json("{'die':7}"))).isNotEmpty();
        assertThat(spec.describe().at("/warnings/0").stringValue()).contains("several schemas");
    }
}
