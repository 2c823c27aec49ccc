package a2g.sidecar.gamespec;

import static a2g.sidecar.gamespec.Specs.action;
import static a2g.sidecar.gamespec.Specs.faults;
import static a2g.sidecar.gamespec.Specs.json;
import static a2g.sidecar.gamespec.Specs.sent;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.gamespec.tools.Provider;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.testing.ProviderRules;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

class ProviderToolsTest {
    private static final String ROLL = "[{'type':'roll'}]";

    private static JsonNode schema(Provider provider, GameSpec spec) {
        return json(Json.text(provider.adapt(spec.tools(json(ROLL))).at("/0/inputSchema")));
    }

    @ParameterizedTest
    @EnumSource
    void namesAreValidAndUnique(Provider provider) {
        List<String> actions = List.of(
                "double down", "double_down", "double.down", "3bet", "加注", "跟注", "a".repeat(70), "a".repeat(71));
        ArrayNode offers = Json.array();
        actions.forEach(action -> offers.addObject().put("type", action));
        ArrayNode tools = provider.adapt(Specs.withActions("{'type':'object'}").tools(offers));
        assertThat(tools.findValuesAsString("action")).isEqualTo(actions);
        assertThat(tools.findValuesAsString("name"))
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches("[a-zA-Z][\\w-]{0,63}"))
                .element(1)
                .isEqualTo("double_down");
    }

    /** Each row is the schema of an optional parameter, and what the provider is told of it. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            OPENAI    | {'enum':['a'],'default':'a'} | {'type':['string','null'],'enum':['a',null],'description':'(default: a)'}
            OPENAI    | {'properties':{'y':{'type':'integer'}},'required':['y']} | {'type':['object','null'],'properties':{'y':{'type':'integer'}},'required':['y'],'additionalProperties':false}
            OPENAI    | {'type':['string','integer'],'format':'uri'} | {'anyOf':[{'type':'string'},{'type':'integer'},{'type':'null'}],'description':'(format: uri)'}
            ANTHROPIC | {'type':'number','multipleOf':2} | {'type':'number','multipleOf':2}
            ANTHROPIC | {'type':'array'} | {'type':'array','items':{'anyOf':[{'type':'string'},{'type':'number'},{'type':'boolean'}]}}
            GEMINI    | {'type':['integer','null'],'exclusiveMinimum':0} | {'type':'integer','minimum':1,'nullable':true,'description':'(exclusiveMinimum: 0)'}
            GEMINI    | {'enum':[1,5]} | {'type':'number','minimum':1,'maximum':5,'description':'(one of 1, 5)'}
            GEMINI    | {'type':'array','items':{'const':'a'},'uniqueItems':true} | {'type':'array','items':{'type':'string','enum':['a']},'description':'(uniqueItems: true)'}
            GEMINI    | {'description':'Pocket','anyOf':[{'type':'integer','minimum':0,'maximum':36},{'const':'00'}]} | {'anyOf':[{'type':'integer','minimum':0,'maximum':36,'description':'Pocket'},{'type':'string','enum':['00'],'description':'Pocket'}]}
            GEMINI    | {'oneOf':[{'type':'string','const':'00'},{'type':'integer','maximum':36},{'const':'000'},{'type':'null'}]} | {'anyOf':[{'type':'integer','maximum':36,'nullable':true},{'type':'string','enum':['00','000'],'nullable':true}]}
            GEMINI    | {'anyOf':[{'type':'integer','enum':[1,5]},{'type':'string','maxLength':2}]} | {'anyOf':[{'type':'string','maxLength':2},{'type':'number','minimum':1,'maximum':5,'description':'(one of 1, 5)'}]}
            GEMINI    | {'anyOf':[{'const':0},{'type':'integer','minimum':10,'maximum':99}]} | {'type':'integer','minimum':0,'maximum':99}
            GEMINI    | {'anyOf':[{'minimum':0,'maximum':36},{'const':'00'},{'const':'000'}]} | {'anyOf':[{'type':'number','minimum':0,'maximum':36},{'type':'string','enum':['00','000']}]}
            GEMINI    | {'anyOf':[{'minimum':10,'maximum':36},{'const':0}]} | {'type':'number','minimum':0,'maximum':36}
            GEMINI    | {'type':['integer','string'],'minimum':0,'maximum':36,'pattern':'^00$'} | {'anyOf':[{'type':'integer','minimum':0,'maximum':36},{'type':'string','pattern':'^00$'}]}
            ANTHROPIC | {'anyOf':[{'type':'integer','minimum':0,'maximum':36},{'const':'00'}]} | {'anyOf':[{'type':'integer','minimum':0,'maximum':36},{'type':'string','enum':['00']}]}
            OPENAI    | {'anyOf':[{'type':'integer','minimum':0,'maximum':36},{'const':'00'}]} | {'anyOf':[{'type':'integer','minimum':0,'maximum':36},{'type':'string','enum':['00']},{'type':'null'}]}
            """)
    void aSchemaKeepsToTheProvidersRules(Provider provider, String declared, String expected) {
        assertThat(schema(provider, Specs.withActions("{'properties':{'x':" + declared + "}}"))
                        .at("/properties/x"))
                .isEqualTo(json(expected));
    }

    @ParameterizedTest
    @EnumSource
    void everyUnionOfTwoSchemasIsWithinTheProvidersRules(Provider provider) {
        List<String> schemas = List.of(
                "{'type':'integer','minimum':0,'maximum':36,'default':1}",
                "{'const':'00','description':'Green'}",
                "{'enum':[1.5,'a',null]}",
                "{'type':'null'}",
                "{'minimum':1}",
                "{'type':'string','maxLength':3}",
                "{'type':'array','uniqueItems':true,'items':{'anyOf':[{'type':'integer'},{'const':'00'}]}}",
                "{'type':'object','properties':{'a b':{'type':['string','number'],'description':'Either'}}}",
                "{}");
        for (String a : schemas) {
            for (String b : schemas) {
                GameSpec spec = Specs.withActions("{'properties':{'x':{'anyOf':[%s,%s]}}}".formatted(a, b));
                ProviderRules.assertTakes(provider, schema(provider, spec));
            }
        }
    }

    @Test
    void anAliasIsSentAsTheRealName() {
        GameSpec spec = Specs.withActions(action("roll", "'side bet':{'type':'number'}"));
        String alias = schema(Provider.GEMINI, spec).at("/required/0").stringValue();
        assertThat(alias).matches("side_bet_\\w+");
        assertThat(sent(spec, "{'action':'roll','" + alias + "':1}", ROLL))
                .isEqualTo(json("{'action':'roll','side bet':1}"));
    }

    @Test
    void aNullThatWouldBeRefusedIsLeftOut() {
        GameSpec spec = Specs.withActions(
                "{'properties':{'a':{'type':'number'},'b':{'type':['number','null']},'c':{'not':{'type':'null'}},"
                        + "'d':{'items':{'properties':{'e':{'enum':[1]}}}}}}");
        assertThat(sent(
                        spec,
                        "{'action':'roll','a':null,'b':null,'c':null,'d':[{'e':null}],'amount':null}",
                        Specs.OFFERS))
                .isEqualTo(json("{'action':'roll','b':null,'d':[{}]}"));
    }

    @Test
    void aNullForAnOptionalUnionIsLeftOut() {
        GameSpec spec = Specs.withActions("{'properties':{'x':{'anyOf':[{'type':'integer'},{'const':'00'}]}}}");
        assertThat(sent(spec, "{'action':'roll','x':null}", ROLL)).isEqualTo(json("{'action':'roll'}"));
    }

    @Test
    void aNullForARequiredOrUnknownParameterIsRefused() {
        assertThat(faults(Specs.parse(Specs.PLAIN), "{'action':'roll','amount':null,'x':null}", ROLL))
                .extracting(Fault::path)
                .containsExactlyInAnyOrder("/amount", "/x");
    }
}
