package a2g.sidecar.gamespec;

import static a2g.sidecar.gamespec.Specs.action;
import static a2g.sidecar.gamespec.Specs.faults;
import static a2g.sidecar.gamespec.Specs.json;
import static a2g.sidecar.gamespec.Specs.judge;
import static a2g.sidecar.gamespec.Specs.sent;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.gamespec.action.Verdict;
import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.support.json.Json;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

class OffersTest {
    private static final GameSpec LAX = Specs.withActions("{'type':'object'}");

    /** Each row is an entry's fields, parameters that fit it and parameters that do not. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'minAmount':5,'maxAmount':50 | 'amount':50.000 | 'amount':50.000000000000000000001
            'minAmount':5 | 'amount':'5.5' | 'amount':'4'
            'maxAmount':50 | 'other':99 | 'amount':'1e9'
            'maxAmount':50 | 'amount':-1 | 'amount':[99]
            'maxAmount':50,'minAmount':null | 'amount':0 | 'amount':true
            'maxAmount':'50' | 'amount':50 | 'amount':51
            'minBet':1,'minAmount':2 | 'amount':2 | 'amount':1
            'maxBet':9 | 'amount':9 | 'bet':10
            'bets':['red'],'maxBet':9 | 'bet':'red','amount':9 | 'bet':'red','amount':10
            'maxBet':9 | 'bet':17,'amount':9 | 'bet':{},'amount':10
            'maxSideBet':9,'maxima':1 | 'sideBet':9,'ima':2 | 'sideBet':10
            'min_amount':5 | 'amount':5 | 'amount':4
            'betTypes':['odd'] | 'betType':'odd' | 'betType':'even'
            'faces':[1,2] | 'face':2.0 | 'face':'2'
            'pairs':[[1,2]] | 'pair':[1.0,2] | 'pair':[2,1]
            'boxes':[1],'actions':[] | 'box':1 | 'box':2
            'faces':[]                      | 'other':1              | 'face':1
            'cards':['2c','9h']             | 'cards':['9h']         | 'cards':['2c','Qd']
            'cards':['2c']                  | 'cards':[]             | 'card':['Qd']
            'cards':['2c']                  | 'cards':3              | 'cards':[null]
            'pairs':[[1,2]]                 | 'pairs':[[1,2]]        | 'pair':[]
            'maxBet':9                      | 'bets':[{'amount':9},{'amount':9}] | 'bets':[{'amount':9},{'amount':10}]
            'sides':['odd']                 | 'bets':[{'side':'odd'}] | 'bets':[{'side':'even'}]
            """)
    void anActionMustFitItsEntry(String fields, String fitting, String unfitting) {
        String offers = "[{'type':'roll'," + fields + "}]";
        assertThat(sent(LAX, "{'action':'roll'," + fitting + "}", offers))
                .isEqualTo(json("{'action':'roll'," + fitting + "}"));
        assertThat(faults(LAX, "{'action':'roll'," + unfitting + "}", offers))
                .singleElement()
                .extracting(Fault::message)
                .asString()
                .contains("as offered");
    }

    @Test
    void oneEntryMustFitAsAWhole() {
        String offers = "[{'type':'roll','sides':['odd'],'maxBet':10},{'type':'roll','sides':['even'],'maxBet':99}]";
        assertThat(judge(LAX, "{'action':'roll','side':'even','amount':20}", offers))
                .isInstanceOfSatisfying(
                        Verdict.Allowed.class,
                        allowed -> assertThat(allowed.offers())
                                .containsExactly(json(offers).get(1)));
        assertThat(faults(LAX, "{'action':'roll','side':'odd','amount':20}", offers))
                .containsExactly(new Fault("/amount", "amount must be a number of at most 10, as offered, not 20"));
        assertThat(faults(LAX, "{'action':'roll','side':'edge','amount':5}", offers))
                .containsExactly(new Fault("/side", "side must be \"odd\", or \"even\", as offered, not \"edge\""));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"[]", "null", "{'type':'roll'}", "{'a':{'type':'roll'}}", "['roll',null,7,{},{'type':['roll']}]"
            })
    void junkOffersNothing(String offers) {
        assertThat(judge(LAX, "{'action':'roll'}", offers)).isEqualTo(new Verdict.NotOffered());
        assertThat(LAX.tools(json(offers))).isEmpty();
    }

    @Test
    void boundsOnAListAreAboutItsLength() {
        GameSpec spec = Specs.withActions(action("keep", "'dice':{'type':'array'}"));
        String offers = "[{'type':'keep','maxDice':2}]";
        assertThat(sent(spec, "{'action':'keep','dice':[5,6]}", offers).get("dice"))
                .hasSize(2);
        assertThat(faults(spec, "{'action':'keep','dice':[1,1,1]}", offers))
                .containsExactly(new Fault("/dice", "dice must be a list of at most 2 items, as offered, not [1,1,1]"));
        assertThat(Json.text(spec.tools(json(offers)).at("/0/inputSchema/properties/dice")))
                .contains("\"maxItems\":2");
    }

    @Test
    void aParameterThatBreaksBothOfferAndSchemaIsToldOnce() {
        GameSpec spec = Specs.withActions(action("roll", "'side':{'enum':['odd','even']}"));
        assertThat(faults(spec, "{'action':'roll','side':'edge'}", "[{'type':'roll','sides':['odd']}]"))
                .containsExactly(new Fault("/side", "side must be \"odd\", as offered, not \"edge\""));
    }

    @Test
    void digitsPassThrough() {
        assertThat(Json.text(sent(LAX, "{'action':'roll','amount':5.123456789012345678900}", Specs.OFFERS)))
                .contains("5.123456789012345678900");
    }

    /** Each row is the schema of a parameter x, the offered entries' fields, and what the tool says of x. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'integer','minimum':3,'maximum':99} | 'minX':1,'maxX':9 | {'type':'integer','minimum':3,'maximum':9}
            {'type':'number','exclusiveMinimum':1} | 'minX':1 | {'type':'number','exclusiveMinimum':1}
            {'type':'number'} | 'minX':1,'maxX':2;'minX':5,'maxX':9 | {'type':'number','minimum':1,'maximum':9}
            {'type':'number'} | 'maxX':2;'minX':5 | {'type':'number'}
            {'type':'number'} | 'minX':1,'maxX':1;'minX':5,'maxX':5 | {'type':'number','minimum':1,'maximum':5,'enum':[1,5]}
            {'anyOf':[{'enum':['a']},{'type':'null'}]} | 'y':1 | {'type':['string','null'],'enum':['a',null]}
            {'oneOf':[{'const':null},{'type':'integer','maximum':3}]} | 'y':1 | {'type':['null','integer'],'maximum':3}
            {'type':'array','items':{'type':'integer'}} | 'xs':[1,2] | {'type':'array','items':{'type':'integer','enum':[1,2]}}
            {'type':'array','items':{'type':'integer'}} | 'xs':[[1,2]] | {'type':'array','items':{'type':'integer'},'enum':[[1,2]]}
            {'enum':['a','b','c']} | 'xs':['a','z'];'xs':['c'] | {'type':'string','enum':['a','c']}
            {'anyOf':[{'type':'null'},{'type':'integer','minimum':1}]} | 'y':1 | {'type':['null','integer'],'minimum':1}
            {'type':'array','items':{'oneOf':[{'const':1},{'const':2}]}} | 'y':1 | {'type':'array','items':{'enum':[1,2]}}
            {'allOf':[{'type':'number'},{'type':'integer'}],'title':'Pips'} | 'y':1 | {'type':'integer','description':'Pips'}
            """)
    void aToolMergesTheOffersWithTheSchema(String schema, String entries, String expected) {
        String offers = Stream.of(entries.split(";"))
                .map(fields -> "{'type':'roll'," + fields + "}")
                .collect(Collectors.joining(",", "[", "]"));
        ArrayNode tools = Specs.withActions(action("roll", "'x':" + schema)).tools(json(offers));
        assertThat(tools).hasSize(1);
        assertThat(json(Json.text(tools.at("/0/inputSchema/properties")))).isEqualTo(json("{'x':" + expected + "}"));
    }

    @Test
    void aToolForALaxSchemaTakesItsParametersFromTheOffer() {
        assertThat(json(Json.text(LAX.tools(json("[{'type':'roll','boxes':[1],'minBet':2}]"))
                        .at("/0/inputSchema/properties"))))
                .isEqualTo(json("{'box':{'type':'number','enum':[1]},'amount':{'type':'number','minimum':2}}"));
    }

    @Test
    void oneBranchsLimitDoesNotBindTheWholeTool() {
        GameSpec spec = Specs.withActions(
                "{'properties':{'action':true,'on':{'enum':['face','odd']},'amount':{'type':'number'}},'required':['on'],"
                        + "'allOf':[{'if':{'properties':{'on':{'const':'face'}}},'then':{'properties':{'amount':{'maximum':9},'face':{'type':'integer'}},'required':['face']}}]}");
        assertThat(json(Json.text(spec.tools(json("[{'type':'roll'}]")).at("/0/inputSchema"))))
                .isEqualTo(
                        json(
                                "{'type':'object','required':['on'],'properties':{'on':{'type':'string','enum':['face','odd']},'amount':{'type':'number'},'face':{'type':'integer'}}}"));
    }

    @Test
    void boundsOnABetAreAboutTheStake() {
        String offers = "[{'type':'roll','maxBet':9}]";
        GameSpec staked = Specs.withActions("{'properties':{'bet':{'type':'number'}}}");
        assertThat(faults(staked, "{'action':'roll','bet':10,'amount':1}", offers))
                .extracting(Fault::path)
                .containsExactly("/bet");
        assertThat(tool(staked, offers).get("properties")).isEqualTo(json("{'bet':{'type':'number','maximum':9}}"));
        GameSpec named = Specs.withActions("{'properties':{'bet':{'type':'integer'},'amount':{'type':'number'}}}");
        assertThat(tool(named, offers).get("properties"))
                .isEqualTo(json("{'bet':{'type':'integer'},'amount':{'type':'number','maximum':9}}"));
    }

    @Test
    void aToolHasOnlyTheBranchesThatAreOffered() {
        GameSpec conditional = Specs.withActions("{'properties':{'side':{'enum':['face','odd']}},'required':['side'],"
                + "'if':{'properties':{'side':{'const':'face'}}},'then':{'required':['face']}}");
        GameSpec branching = Specs.withActions("{'required':['side'],'oneOf':[{'properties':{'side':{'const':'odd'}}},"
                + "{'properties':{'side':{'const':'face'},'face':{'type':'integer'}},'required':['face']}]}");
        for (GameSpec spec : List.of(conditional, branching)) {
            assertThat(tool(spec, "[{'type':'roll','sides':['face']}]").get("required"))
                    .isEqualTo(json("['side','face']"));
            assertThat(tool(spec, "[{'type':'roll','sides':['odd']}]").get("properties"))
                    .isEqualTo(json("{'side':{'type':'string','enum':['odd']}}"));
            assertThat(tool(spec, "[{'type':'roll','sides':['odd','face']}]").get("required"))
                    .isEqualTo(json("['side']"));
        }
    }

    @Test
    void aToolForAnOpenSchemaHasTheOffersLists() {
        GameSpec spec = Specs.withActions("{'properties':{'amount':{'type':'number'}}}");
        assertThat(tool(spec, "[{'type':'roll','sides':['odd'],'maxPlayers':4}]")
                        .get("properties"))
                .isEqualTo(json("{'amount':{'type':'number'},'side':{'type':'string','enum':['odd']}}"));
    }

    private static JsonNode tool(GameSpec spec, String offers) {
        return json(Json.text(spec.tools(json(offers)).at("/0/inputSchema")));
    }

    @Test
    void aRecursiveParameterStillGivesAFlatTool() {
        GameSpec spec = Specs.withActions(action("roll", "'x':{'type':'array','items':{'$ref':'#/properties/x'}}"));
        assertThat(Json.text(spec.tools(json(Specs.OFFERS)).get(1)))
                .contains("\"items\":{\"type\":\"array\"")
                .doesNotContain("$");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "- `roll`: Stake and\n  throw.\n- `quit`: Go.",
                "| `roll` | | Stake and throw. |\n| quit | Go. |",
                "### Roll\n\nStake and throw.\n\nGo.",
                "**roll** Stake and throw."
            })
    void aToolIsDescribedByTheSchemaTheProseAndTheOffer(String prose) {
        String schema = "{'description':'One throw.'," + action("roll", "").substring(1);
        GameSpec spec = Specs.parse(
                Specs.spec(Specs.block(Specs.STATE), Specs.block(schema)).replace("- `quit`: leave the round.", prose));
        assertThat(spec.tools(json("[{'type':'roll','callAmount':7}]"))
                        .at("/0/description")
                        .stringValue())
                .startsWith("One throw.\n")
                .doesNotContain("|")
                .endsWith("Stake and throw.\nOffered now with {\"callAmount\":7}");
    }

    @Test
    void aListOfBetsIsBoundedBetByBet() {
        GameSpec spec = Specs.withActions(
                "{'properties':{'bets':{'type':'array','items':{'properties':{'amount':{'type':'number'},'side':{}}}}}}");
        String offers = "[{'type':'roll','minBet':2,'sides':['odd']}]";
        assertThat(faults(spec, "{'action':'roll','bets':[{'amount':2},{'amount':1}]}", offers))
                .containsExactly(
                        new Fault("/bets/1/amount", "bets/1/amount must be a number of at least 2, as offered, not 1"));
        assertThat(tool(spec, offers).get("properties"))
                .isEqualTo(
                        json(
                                "{'bets':{'type':'array','items':{'properties':{'amount':{'type':'number','minimum':2},'side':{'enum':['odd']}}}}}"));
    }

    @Test
    void aHugeListIsRefusedWithinTheBudget() {
        String offers = "[{'type':'roll','faces':[" + Specs.repeat(5000, Integer::toString) + "]}]";
        assertThat(faults(LAX, "{'action':'roll','faces':[" + Specs.repeat(5000, i -> "4999") + "]}", offers))
                .singleElement()
                .extracting(Fault::message)
                .asString()
                .contains("steps");
    }
}
