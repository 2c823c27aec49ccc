package a2g.sidecar.gamespec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import a2g.sidecar.gamespec.action.Verdict;
import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.gamespec.fault.InvalidSpecException;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A small game for the tests. In the JSON given to these methods, a single quote stands for a double one. */
final class Specs {
    static final String STATE =
            "{'type':'object','properties':{'die':{'type':'integer','maximum':6}},'required':['die']}";
    static final String STAKE = "'amount':{'type':'number','exclusiveMinimum':0}";
    static final String ACTIONS = "{'oneOf':[" + action("quit", "") + "," + action("roll", STAKE) + "]}";
    static final String OFFERS = "[{'type':'quit'},{'type':'roll','minAmount':5,'maxAmount':50}]";
    static final String PLAIN = spec(block(STATE), block(ACTIONS));

    private Specs() {}

    static String spec(String state, String actions) {
        return """
                ---
                gameType: high-roll
                version: "1.2.0"
                name: High roll
                category: dice
                gameModel: turn_based
                players:
                  min: 1
                  max: 4
                houseEdge: 2%%
                defaultTimeoutAction: quit
                schemaFormat: json-schema
                ---

                # High roll

                ## Overview

                The higher die wins.

                ## Rules

                Roll once.

                ## Actions
                A player may roll, or:
                - `quit`: leave the round.

                ## State Schema

                %s

                ## Action Schema

                %s

                ## Result Schema

                ```json
                {"type": "object", "required": ["winners"]}
                ```

                ## Examples

                ```json
                {"type": "submit_action"}
                ```

                ## Rake

                None.
                """.formatted(state, actions);
    }

    /** A closed schema for one action, whose one parameter, if it has one, is required. */
    static String action(String name, String parameter) {
        String required = parameter.isEmpty() ? "" : "," + parameter.substring(0, parameter.indexOf(':'));
        return "{'type':'object','properties':{'action':{'const':'%s'}%s},'required':['action'%s],'additionalProperties':false}"
                .formatted(name, parameter.isEmpty() ? "" : "," + parameter, required);
    }

    static String block(String json) {
        return "```json\n" + json.replace('\'', '"') + "\n```\n";
    }

    static JsonNode json(String text) {
        try {
            return Json.parse(text.replace('\'', '"'));
        } catch (MalformedJsonException e) {
            throw new AssertionError(text, e);
        }
    }

    static GameSpec parse(String markdown) {
        try {
            return GameSpec.parse(markdown);
        } catch (InvalidSpecException e) {
            throw new AssertionError(e.getMessage(), e);
        }
    }

    static GameSpec withState(String schema) {
        return parse(spec(block(schema), block(ACTIONS)));
    }

    static GameSpec withActions(String section) {
        return parse(spec(block(STATE), section.startsWith("{") ? block(section) : section));
    }

    static String refusal(String markdown) {
        InvalidSpecException refusal = catchThrowableOfType(InvalidSpecException.class, () -> GameSpec.parse(markdown));
        assertThat(refusal).as("a refusal").isNotNull();
        return refusal.getMessage();
    }

    static Verdict judge(GameSpec spec, String response, String offers) {
        return spec.judge((ObjectNode) json(response), json(offers));
    }

    static JsonNode sent(GameSpec spec, String response, String offers) {
        Verdict verdict = judge(spec, response, offers);
        assertThat(verdict).isInstanceOf(Verdict.Allowed.class);
        return ((Verdict.Allowed) verdict).payload();
    }

    static List<Fault> faults(GameSpec spec, String response, String offers) {
        Verdict verdict = judge(spec, response, offers);
        assertThat(verdict).isInstanceOf(Verdict.Invalid.class);
        return ((Verdict.Invalid) verdict).faults();
    }

    static String repeat(int count, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(","));
    }
}
