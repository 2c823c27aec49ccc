package a2g.sidecar.gamespec;

import static a2g.sidecar.gamespec.Specs.ACTIONS;
import static a2g.sidecar.gamespec.Specs.OFFERS;
import static a2g.sidecar.gamespec.Specs.STAKE;
import static a2g.sidecar.gamespec.Specs.action;
import static a2g.sidecar.gamespec.Specs.block;
import static a2g.sidecar.gamespec.Specs.faults;
import static a2g.sidecar.gamespec.Specs.json;
import static a2g.sidecar.gamespec.Specs.sent;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.support.json.Json;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.ArrayNode;

class ActionFormsTest {
    private static final String QUIT = action("quit", "");
    private static final String ROLL = action("roll", STAKE);
    private static final String NO_PARAMETERS = "{'type':'object','additionalProperties':false}";
    private static final String PARAMETERS =
            "{'type':'object','properties':{" + STAKE + "},'required':['amount'],'additionalProperties':false}";
    private static final String NAMES = "'type':'object','properties':{'action':{'enum':['quit','roll']}";
    private static final String IS_ROLL = "'if':{'properties':{'action':{'const':'roll'}}}";

    static Stream<String> forms() {
        String referring = action("roll", "'amount':{'$ref':'#/$defs/x'}");
        String money = "'$defs':{'x':{'type':'number','exclusiveMinimum':0}}";
        return Stream.of(
                block(ACTIONS),
                block(ACTIONS.replace("oneOf", "anyOf")),
                block("{'oneOf':[{'$ref':'#/$defs/q'},{'$ref':'#/$defs/r'}],'$defs':{'q':" + QUIT + ",'r':" + ROLL
                        + "}}"),
                block("{" + NAMES + "}," + IS_ROLL + ",'then':" + ROLL + ",'else':" + QUIT + "}"),
                block("{" + NAMES + "},'allOf':[{" + IS_ROLL + ",'then':{'properties':{" + STAKE
                        + "},'required':['amount']}}],'unevaluatedProperties':false}"),
                block("{" + NAMES + "," + STAKE + "},'additionalProperties':false," + IS_ROLL
                        + ",'then':{'required':['amount']},'else':{'not':{'required':['amount']}}}"),
                block("{'oneOf':[" + QUIT.replace("'const':'quit'", "'not':{'const':'roll'}") + ","
                        + ROLL.replace("'const':'roll'", "'pattern':'^ro'") + "]}"),
                block(QUIT)
                        + block("{'type':'quit'}")
                        + block("{}")
                        + block(ROLL)
                        + block("{'action':'roll','amount':5}"),
                "### quit\n" + block(QUIT) + "#### Examples\n" + block("{'action':'quit'}") + "### Rules for roll\n"
                        + block(ROLL),
                "## quit\n" + block(QUIT) + "## roll\n" + block(ROLL),
                block(QUIT) + "## roll\n" + block(ROLL) + "## Appendix\n" + block("{'$ref':'elsewhere.json'}"),
                block(QUIT) + "## Taking a chance\n" + block(ROLL),
                block(QUIT) + "## Action Schema\n" + block(ROLL),
                "### 1. `quit`\n" + block(NO_PARAMETERS) + "### The **Roll** action (costs chips)\n"
                        + block(PARAMETERS),
                "### Action Schema: wait / quit\n" + block(NO_PARAMETERS) + "### roll\n" + block(PARAMETERS),
                block("{'title':'QuitAction'," + NO_PARAMETERS.substring(1))
                        + block("{'title':'roll'," + PARAMETERS.substring(1)),
                "### quit\n" + block(QUIT.replace("'const':'quit'", "'type':'string'")) + "### roll\n"
                        + block(ROLL.replace("'const':'roll'", "'type':'string'")),
                block("{'$id':'a','$defs':{'x':false}," + QUIT.substring(1))
                        + block("{'$id':'a'," + money + "," + referring.substring(1)),
                block("{" + money + "}") + block(QUIT) + block(referring),
                block("{" + NAMES + "}}") + block(QUIT) + block(ROLL),
                "### Common fields\n" + block("{'type':'object','required':['action']}") + "### quit\n" + block(QUIT)
                        + "### roll\n" + block(ROLL));
    }

    static Stream<Arguments> keyedForms() {
        return forms().flatMap(form -> form.contains("\"action\"")
                ? Stream.of(Arguments.of(form, "action"), Arguments.of(form.replace("\"action\"", "\"type\""), "type"))
                : Stream.of(Arguments.of(form, "action")));
    }

    @ParameterizedTest(name = "{index}, by {1}")
    @MethodSource("keyedForms")
    void isJudgedAlike(String section, String key) {
        GameSpec spec = Specs.withActions(section);
        assertThat(sent(spec, "{'action':'quit'}", OFFERS)).isEqualTo(json("{'" + key + "':'quit'}"));
        assertThat(sent(spec, "{'amount':5,'action':'roll'}", OFFERS))
                .isEqualTo(json("{'" + key + "':'roll','amount':5}"));
        assertThat(faults(spec, "{'action':'roll'}", OFFERS))
                .containsExactly(
                        new Fault("/amount", "amount is required, and must be a number from 5 to 50, as offered"));
        assertThat(faults(spec, "{'action':'roll','amount':'5'}", OFFERS))
                .containsExactly(new Fault("/amount", "amount must be a number, not \"5\""));
        assertThat(faults(spec, "{'action':'roll','amount':5,'a/b':1}", OFFERS))
                .extracting(Fault::path)
                .containsExactly("/a~1b");
        assertThat(faults(spec, "{'action':'quit','amount':5}", OFFERS))
                .extracting(Fault::path)
                .containsExactly("/amount");
        assertThat(faults(spec, "{'action':'quit','type':'roll'}", OFFERS))
                .extracting(Fault::path)
                .containsOnly("/type");
        assertThat(spec.describe().get("warnings")).isEmpty();
    }

    @ParameterizedTest(name = "{index}, by {1}")
    @MethodSource("keyedForms")
    void givesTheSameTools(String section, String key) {
        ArrayNode tools = Specs.withActions(section).tools(json(OFFERS));
        assertThat(tools.valueStream().map(tool -> tool.get("name").stringValue()))
                .containsExactly("quit", "roll");
        assertThat(tools.at("/0/inputSchema"))
                .isEqualTo(json("{'type':'object','properties':{},'additionalProperties':false}"));
        assertThat(json(Json.text(tools.at("/1/inputSchema"))))
                .isEqualTo(json("{'type':'object','properties':{'amount':{'type':'number','minimum':5,'maximum':50}},"
                        + "'required':['amount'],'additionalProperties':false}"));
    }

    @Test
    void anOfferedActionThatTheSchemaLacksIsRefusedWithoutNamingOthers() {
        for (String section : List.of(block(ACTIONS), block(QUIT) + block(ROLL), block("{" + NAMES + "}}"))) {
            assertThat(faults(Specs.withActions(section), "{'action':'dance'}", "[{'type':'dance'}]"))
                    .containsExactly(Fault.UNKNOWN_ACTION);
        }
    }

    @Test
    void aParameterMayBeCalledType() {
        String type = "'type':{'enum':['odd','even']}";
        for (String section : List.of(
                block(action("roll", type)),
                "### quit\n" + block(NO_PARAMETERS) + "### roll\n" + block("{'properties':{" + type + "}}"))) {
            GameSpec spec = Specs.withActions(section);
            assertThat(sent(spec, "{'action':'roll','type':'odd'}", OFFERS))
                    .isEqualTo(json("{'action':'roll','type':'odd'}"));
            assertThat(faults(spec, "{'action':'roll','type':'quit'}", OFFERS))
                    .extracting(Fault::path)
                    .containsExactly("/type");
            assertThat(spec.tools(json(OFFERS)).at("/1/inputSchema/properties/type/enum"))
                    .isEqualTo(json("['odd','even']"));
        }
    }

    static Stream<Arguments> sectionsThatLeaveQuitOpen() {
        String roll = "### roll\n" + block("{'properties':{" + STAKE + "},'required':['amount']}");
        String byType = block("{" + NAMES.replace("action", "type") + "},'required':['type']}");
        String anyName = "'properties':{'action':{'type':'string'}}}";
        String extended = "### roll\n"
                + block("{'allOf':[{'$ref':'q'}],'properties':{'action':{'const':'roll'}},'required':['amount']}");
        return Stream.of(
                Arguments.of("### Common fields\n" + byType + roll, "type"),
                Arguments.of("### Moves\n" + byType + roll, "type"),
                Arguments.of("### quit\n" + block("{'const':{'action':'quit'}}") + roll, "action"),
                Arguments.of(block("{'enum':[{'action':'quit'}]}") + block(ROLL), "action"),
                Arguments.of("### quit\n" + block("{}") + roll, "action"),
                Arguments.of("### quit\n" + block("{'description':'No parameters'}") + roll, "action"),
                Arguments.of(block("{" + NAMES + "}}") + "### roll\n" + block("{'not':{'maxProperties':0}}"), "action"),
                Arguments.of(block("{" + anyName) + roll, "action"),
                Arguments.of(block("{'title':'A move'," + anyName) + roll, "action"),
                Arguments.of("### quit\n" + block("{'$id':'q'," + NAMES + "}}") + extended, "action"),
                Arguments.of("### quit\n" + block("{'$id':'q','type':'object'}") + extended, "action"),
                Arguments.of(
                        "## quit\n" + block(QUIT) + "## Examples\n" + block("{'action':'quit'}") + "## roll\n"
                                + block(ROLL),
                        "action"));
    }

    @ParameterizedTest(name = "{index}, by {1}")
    @MethodSource("sectionsThatLeaveQuitOpen")
    void noBlockIsLost(String section, String key) {
        GameSpec spec = Specs.withActions(section);
        assertThat(sent(spec, "{'action':'quit'}", OFFERS)).isEqualTo(json("{'" + key + "':'quit'}"));
        assertThat(sent(spec, "{'action':'roll','amount':5}", OFFERS))
                .isEqualTo(json("{'" + key + "':'roll','amount':5}"));
        assertThat(faults(spec, "{'action':'roll'}", OFFERS)).isNotEmpty();
        assertThat(faults(spec, "{'action':'roll','type':'quit','amount':5}", OFFERS))
                .extracting(Fault::path)
                .containsOnly("/type");
    }

    @Test
    void aTypeWithOneValueMayBeAParameter() {
        for (String quit : List.of(QUIT, NO_PARAMETERS)) {
            GameSpec spec = Specs.withActions(
                    "### quit\n" + block(quit) + "### roll\n" + block("{'properties':{'type':{'const':'big'}}}"));
            assertThat(sent(spec, "{'action':'roll','type':'big'}", OFFERS))
                    .isEqualTo(json("{'action':'roll','type':'big'}"));
            assertThat(sent(spec, "{'action':'quit'}", OFFERS)).isEqualTo(json("{'action':'quit'}"));
        }
    }

    @Test
    void variantsUnderSubheadingsAreAlternatives() {
        GameSpec spec = Specs.withActions("### roll\n" + block("{'required':['on']}")
                + "### roll: odd\n" + block("{'properties':{'on':{'const':'odd'}}}")
                + "### roll: even\n" + block("{'properties':{'on':{'const':'even'}}}"));
        for (String action : List.of("{'action':'roll','on':'odd'}", "{'action':'roll','on':'even'}")) {
            assertThat(sent(spec, action, OFFERS)).isEqualTo(json(action));
        }
        for (String action : List.of("{'action':'roll','on':'edge'}", "{'action':'roll'}")) {
            assertThat(faults(spec, action, OFFERS)).extracting(Fault::path).containsExactly("/on");
        }
    }

    @Test
    void aLoneBlockOfParametersIsForItsSubheadingsAction() {
        GameSpec spec = Specs.withActions("### roll\n" + block(PARAMETERS));
        assertThat(sent(spec, "{'action':'roll','amount':5}", OFFERS)).isEqualTo(json("{'action':'roll','amount':5}"));
        assertThat(faults(spec, "{'action':'quit'}", OFFERS)).containsExactly(Fault.UNKNOWN_ACTION);
    }

    @Test
    void aLaxSchemaLetsNoSecondNameThrough() {
        assertThat(faults(Specs.withActions("{'type':'object'}"), "{'action':'quit','type':'roll'}", OFFERS))
                .extracting(Fault::path)
                .containsExactly("/type");
    }

    @Test
    void blocksForOneActionAreAlternatives() {
        GameSpec spec = Specs.withActions(block(ROLL) + block(action("roll", "'free':{'const':true}")));
        assertThat(sent(spec, "{'action':'roll','free':true}", OFFERS).has("free"))
                .isTrue();
        assertThat(sent(spec, "{'action':'roll','amount':5}", OFFERS).has("amount"))
                .isTrue();
        assertThat(spec.describe().at("/schemas/action/anyOf")).hasSize(2);
    }

    @Test
    void faultsFollowASecondTagWithinTheAction() {
        GameSpec spec = Specs.withActions(
                "{'oneOf':[" + QUIT + ",{'properties':{'action':{'const':'roll'}},'oneOf':["
                        + "{'properties':{'on':{'const':'face'}},'required':['face']},{'properties':{'on':{'enum':['odd','even']}}}]}]}");
        assertThat(faults(spec, "{'action':'roll','on':'face'}", OFFERS))
                .containsExactly(new Fault("/face", "face is required"));
        assertThat(faults(spec, "{'action':'roll','on':'edge'}", OFFERS))
                .containsExactly(new Fault("/on", "on must be one of \"face\", \"odd\", \"even\", not \"edge\""));
    }
}
