package a2g.sidecar.gamespec;

import static a2g.sidecar.gamespec.Specs.json;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.support.json.Json;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class KeywordsTest {
    /** Each row is a schema, a value that it admits and one that it refuses. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'integer'} | 1.0 | 1.0000000000000000000001
            {'type':['integer','null']} | 1e30 | '1'
            {'type':'string','format':'email','contentEncoding':'base64'} | '!' | 1
            {'type':'string','nullable':true} | '' | null
            {'const':{'a':[1],'b':0}} | {'b':-0.0,'a':[1.0]} | {'a':[true],'b':0}
            {'enum':[100,'1',null]} | 1e2 | 1
            {'uniqueItems':true} | [1,true,'1',[1],{'a':1}] | [{'a':1,'b':2},{'b':2.0,'a':1}]
            {'multipleOf':0.01} | 19.99 | 19.990000000000000000001
            {'multipleOf':3} | 9007199254740993 | 9007199254740992
            {'maximum':9007199254740992} | 9007199254740992.0 | 9007199254740993
            {'maximum':1} | 1.0 | 1.00000000000000000001
            {'minimum':1.5,'type':'integer'} | 2 | 1
            {'minimum':1,'type':'integer'} | 1e30 | -1e30
            {'exclusiveMinimum':0} | 1e-399 | 0.0
            {'exclusiveMaximum':0.1} | 0.09999999999999999999 | 0.10
            {'maxLength':1.0} | '🎲' | 'ab'
            {'minLength':2,'maxLength':1e12} | 'ab' | '🎲'
            {'minItems':1,'maxProperties':0} | [1] | {'a':1}
            {'properties':{'a':false,'b':true}} | {'b':1} | {'a':1}
            {'properties':{'$ref':{'const':1},'id':{'const':2}}} | {'$ref':1} | {'id':1}
            {'required':['a']} | {'a':null} | {}
            {'dependentRequired':{'a':['b']}} | {'b':1} | {'a':1}
            {'dependentSchemas':{'a':{'required':['b']}}} | {'a':1,'b':1} | {'a':1}
            {'prefixItems':[{'type':'string'}],'items':false} | ['a'] | ['a',1]
            {'contains':{'const':1},'minContains':0,'maxContains':1} | [2] | [1,1]
            {'oneOf':[{'minimum':1},{'maximum':5}],'discriminator':{'propertyName':'a'}} | 9 | 3
            {'not':{'anyOf':[false,{'const':1}]}} | 2 | 1
            {'if':{'minimum':5},'then':{'multipleOf':2},'else':{'const':1}} | 1 | 7
            {'patternProperties':{'^a$':true},'additionalProperties':false} | {'a':1} | {'a\\n':1}
            {'propertyNames':{'pattern':'^(?!x)'}} | {'a':1} | {'x':1}
            {'anyOf':[{'properties':{'a':{'const':1}}},true],'unevaluatedProperties':false} | {'a':1} | {'a':2}
            {'$ref':'#/$defs/a','$defs':{'a':{'prefixItems':[true]}},'unevaluatedItems':false} | [1] | [1,2]
            {'$ref':'#/$defs/a~1b%25','$defs':{'a/b%':{'minimum':1}},'maximum':2} | 1 | 3
            {'$ref':'#n','$defs':{'a':{'$anchor':'n','const':1}}} | 1 | 2
            {'$id':'urn:x:y','$ref':'urn:x:y#/definitions/a','definitions':{'a':{'const':1}}} | 1 | 2
            {'$ref':'in','$defs':{'a':false,'b':{'$id':'in','$ref':'#/$defs/a','$defs':{'a':{'const':1}}}}} | 1 | 2
            {'type':'object','properties':{'next':{'$ref':'#'}}} | {'next':{'next':{}}} | {'next':{'next':1}}
            {'$ref':'list','$defs':{'a':{'$dynamicAnchor':'t','const':1},'b':{'$id':'list','items':{'$dynamicRef':'#t'},'$defs':{'c':{'$dynamicAnchor':'t'}}}}} | [1] | [2]
            {'$schema':'https://json-schema.org/v1/2031','const':1} | 1 | 2
            {'$schema':'http://json-schema.org/draft-07/schema#','items':[true],'additionalItems':false} | [1] | [1,2]
            {'$schema':'http://json-schema.org/draft-07/schema#','dependencies':{'a':['b']}} | {} | {'a':1}
            {'$schema':'http://json-schema.org/draft-04/schema#','minimum':1,'exclusiveMinimum':true} | 2 | 1
            """)
    void agreesWithTheStandard(String schema, String good, String bad) {
        GameSpec spec = Specs.withState(schema);
        assertThat(spec.checkState(json(good))).isEmpty();
        assertThat(spec.checkState(json(bad)))
                .isNotEmpty()
                .noneMatch(fault ->
                        fault.message().contains("to check") || fault.message().contains("be checked"));
    }

    @Test
    void faultsAreFewShortAndInEnglish() {
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag("tr-TR"));
        try {
            GameSpec spec = Specs.withState("{'items':{'type':'integer'}}");
            assertThat(spec.checkState(json("[" + Specs.repeat(50, i -> "'" + "x".repeat(500) + "'") + "]")))
                    .hasSize(10)
                    .startsWith(new Fault("/0", "0 must be an integer, not \"" + "x".repeat(79) + "..."));
        } finally {
            Locale.setDefault(before);
        }
    }

    @Test
    void eachItemIsFaultedByTheBranchThatItMeant() {
        GameSpec spec = Specs.withState("{'items':{'anyOf':[{'properties':{'k':{'const':'a'}},'required':['x']},"
                + "{'properties':{'k':{'const':'b'}},'required':['y']}]}}");
        assertThat(spec.checkState(json("[{'k':'b'},{'k':'a'},{'k':'c'}]")))
                .containsExactly(
                        new Fault("/0/y", "0/y is required"),
                        new Fault("/1/x", "1/x is required"),
                        new Fault("/2/k", "2/k must be one of \"a\", \"b\", not \"c\""));
    }

    @Test
    void aBranchOfAnotherTypeIsNotTheOneMeant() {
        GameSpec spec =
                Specs.withState("{'oneOf':[{'type':'null'},{'properties':{'a':{'enum':[1]}},'required':['b']}]}");
        assertThat(spec.checkState(json("{'a':2}"))).extracting(Fault::path).containsExactly("/a", "/b");
    }

    @Test
    void aDependentDemandNamesTheFieldThatCausedIt() {
        GameSpec spec = Specs.withState("{'dependentSchemas':{'face':{'properties':{'on':{'const':'face'}}}}}");
        assertThat(spec.checkState(json("{'on':'odd','face':1}")))
                .containsExactly(new Fault("/on", "on must be \"face\", not \"odd\" (because face is given)"));
    }

    @Test
    void twoGamesMayShareAnId() {
        GameSpec ones = Specs.withState("{'$id':'urn:same','const':1}");
        GameSpec twos = Specs.withState("{'$id':'urn:same','const':2}");
        assertThat(ones.checkState(json("2"))).isNotEmpty();
        assertThat(twos.checkState(json("2"))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"allOf,true", "anyOf,false", "oneOf,{\"uniqueItems\":true}"})
    void exponentialFanOutRunsOutOfSteps(String keyword, String leaf) {
        String levels = Specs.repeat(
                40,
                i -> "'d%d':{'%s':[@,@]}".formatted(i, keyword).replace("@", "{'$ref':'#/$defs/d" + (i + 1) + "'}"));
        for (String first : List.of("", "'unevaluatedItems':false,")) {
            GameSpec spec =
                    Specs.withState("{" + first + "'$ref':'#/$defs/d0','$defs':{" + levels + ",'d40':" + leaf + "}}");
            assertThat(spec.checkState(json("[1,2]")))
                    .singleElement()
                    .extracting(Fault::message)
                    .asString()
                    .contains("more than 4000000 steps");
        }
    }

    @Test
    void honestPayloadsOfTheGreatestSizeAndDepthPass() {
        JsonNode wide = json("[" + Specs.repeat(12_000, Integer::toString) + "]");
        JsonNode deep = json("[".repeat(Json.MAX_DEPTH) + "]".repeat(Json.MAX_DEPTH));
        for (String first : List.of("", "'unevaluatedItems':false,")) {
            assertThat(Specs.withState("{" + first
                                    + "'uniqueItems':true,'items':{'anyOf':[{'type':'null'},{'minimum':0}]}}")
                            .checkState(wide))
                    .isEmpty();
            assertThat(Specs.withState("{" + first + "'type':'array','items':{'allOf':[{'$ref':'#'}]}}")
                            .checkState(deep))
                    .isEmpty();
        }
    }

    @Test
    void aFullSizePayloadPassesThoughEachItemFailsSevenBranchesFirst() {
        String branches = Specs.repeat(8, i -> "{'properties':{'kind':{'const':" + i + "}},'required':['kind']}");
        JsonNode items = json("[" + Specs.repeat(5000, i -> "{'kind':7}") + "]");

        assertThat(Specs.withState("{'items':{'oneOf':[" + branches + "]}}").checkState(items))
                .isEmpty();
    }
}
