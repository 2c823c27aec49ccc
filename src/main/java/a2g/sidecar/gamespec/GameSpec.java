package a2g.sidecar.gamespec;

import a2g.sidecar.gamespec.action.ActionJudge;
import a2g.sidecar.gamespec.action.ActionSchema;
import a2g.sidecar.gamespec.action.ActionShape;
import a2g.sidecar.gamespec.action.ActionShapes;
import a2g.sidecar.gamespec.action.Verdict;
import a2g.sidecar.gamespec.document.SpecVersion;
import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.gamespec.fault.Findings;
import a2g.sidecar.gamespec.fault.InvalidSpecException;
import a2g.sidecar.gamespec.review.ExampleRequest;
import a2g.sidecar.gamespec.schema.PayloadSchema;
import a2g.sidecar.gamespec.tools.ToolWriter;
import a2g.sidecar.support.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A game's rules as its server publishes them. It is immutable and may be shared between threads. Only {@link #parse}
 * is slow; the other methods never block or throw, and do a bounded amount of work.
 */
public final class GameSpec {
    public static final int MAX_BYTES = 1 << 20;

    private final String markdown;
    private final ObjectNode description;
    private final String gameType;
    private final String defaultAction;
    private final @Nullable SpecVersion version;
    private final PayloadSchema state;
    private final ActionSchema actions;
    private final PayloadSchema result;
    private final ToolWriter tools;
    private final ActionShapes shapes;
    private final List<ExampleRequest> examples;
    private final int weight;

    GameSpec(
            String markdown,
            ObjectNode description,
            PayloadSchema state,
            ActionSchema actions,
            PayloadSchema result,
            ToolWriter tools,
            List<ExampleRequest> examples,
            int weight) {
        this.examples = examples;
        this.weight = weight;
        this.markdown = markdown;
        this.description = description;
        this.gameType = description.path("gameType").stringValue();
        this.defaultAction = description.path("defaultTimeoutAction").stringValue();
        this.version = SpecVersion.parse(Json.string(description.get("version")));
        this.state = state;
        this.actions = actions;
        this.result = result;
        this.tools = tools;
        this.shapes = new ActionShapes(actions, state, defaultAction);
    }

    /** Loads classes and may take a second or more, so it must not run on a thread that serves play. */
    public static GameSpec parse(String markdown) throws InvalidSpecException {
        Findings findings = new Findings();
        GameSpec spec = SpecReader.read(markdown, findings);
        if (spec == null) {
            throw findings.refusal();
        }
        return spec;
    }

    public String gameType() {
        return gameType;
    }

    /** Null where the front matter has none that can be read. */
    public @Nullable SpecVersion version() {
        return version;
    }

    public String defaultAction() {
        return defaultAction;
    }

    /** The default action and those that the Action Schema names, in order, up to 256. */
    public List<String> actionNames() {
        return shapes.names();
    }

    public ActionShape shape(String action) {
        return shapes.of(action);
    }

    /** The bytes of heap that it holds, estimated from above. */
    public int weight() {
        return weight;
    }

    /** The document exactly as it was given. */
    public String markdown() {
        return markdown;
    }

    /** A fresh copy of the front matter's fields, with {@code schemas}, {@code sections} and {@code warnings}. */
    public ObjectNode describe() {
        return description.deepCopy();
    }

    /** Whether its game model takes bets in windows. Each live request says so for itself. */
    public boolean hasWindows() {
        return "phase_based".equals(Json.string(description.get("gameModel")));
    }

    public List<ExampleRequest> exampleRequests() {
        return examples;
    }

    /** The State Schema as one document, whose references all lead into its own {@code $defs}. */
    public ObjectNode stateSchema() {
        return state.toJson();
    }

    /** Empty if a request's payload is valid; else up to ten faults. */
    public List<Fault> checkState(JsonNode payload) {
        return state.check(payload);
    }

    /** Empty if a round's result is valid; else up to ten faults. */
    public List<Fault> checkResult(JsonNode payload) {
        return result.check(payload);
    }

    /** Changes neither argument. Entries of {@code availableActions} that have no {@code type} are passed over. */
    public Verdict judge(ObjectNode agentResponse, JsonNode availableActions) {
        return ActionJudge.judge(actions, agentResponse, availableActions);
    }

    /** {@code [{name, description, inputSchema}]}, one for each offered type. */
    public ArrayNode tools(JsonNode availableActions) {
        return tools.tools(availableActions);
    }
}
