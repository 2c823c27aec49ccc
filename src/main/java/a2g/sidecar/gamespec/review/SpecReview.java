package a2g.sidecar.gamespec.review;

import a2g.sidecar.gamespec.action.ActionJudge;
import a2g.sidecar.gamespec.action.ActionKey;
import a2g.sidecar.gamespec.action.ActionSchema;
import a2g.sidecar.gamespec.action.Flattener;
import a2g.sidecar.gamespec.action.Verdict;
import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.document.FrontMatter;
import a2g.sidecar.gamespec.document.Section;
import a2g.sidecar.gamespec.document.Sections;
import a2g.sidecar.gamespec.document.Titles;
import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.gamespec.fault.Findings;
import a2g.sidecar.gamespec.fault.Wording;
import a2g.sidecar.gamespec.review.Examples.Example;
import a2g.sidecar.gamespec.schema.PayloadSchema;
import a2g.sidecar.gamespec.schema.SchemaLinker;
import a2g.sidecar.gamespec.schema.SchemaLinker.Root;
import a2g.sidecar.gamespec.schema.SchemaValidator;
import a2g.sidecar.support.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Reviews a spec that loads. It only ever warns: a check that runs out of steps just stops. */
public final class SpecReview {
    /** In a betting window, doing nothing is a default that needs no message. */
    private static final Pattern DOES_NOTHING = Pattern.compile("no.*|skip.*|pass|sitout|wait|abstain|donothing|idle");

    private final FrontMatter front;
    private final Sections sections;
    private final ActionSchema actions;
    private final Findings findings;
    private final String defaultAction;

    public SpecReview(FrontMatter front, Sections sections, ActionSchema actions, Findings findings) {
        this.front = front;
        this.sections = sections;
        this.actions = actions;
        this.findings = findings;
        this.defaultAction = front.text("defaultTimeoutAction");
    }

    /** Gives the requests among the examples that it has reviewed. */
    public List<ExampleRequest> run(
            List<String> lines, PayloadSchema state, SchemaLinker.Result action, PayloadSchema result) {
        attempt(this::reviewDefault);
        attempt(() -> new ActionNames(actions, sections.texts())
                .differences(defaultAction)
                .forEach(difference -> findings.warning(sections.line(Section.ACTIONS), difference)));
        reviewSchemas(state.validator(), state.roots());
        reviewSchemas(actions.validator(), action.roots());
        reviewSchemas(result.validator(), result.roots());
        Set<String> byType = actions.names().stream()
                .filter(name -> !key(name).equals(ActionKey.ACTION))
                .collect(Collectors.toSet());
        List<Example> examples = new ArrayList<>();
        attempt(() -> examples.addAll(Examples.find(lines, sections, byType)));
        attempt(() -> examples.forEach(example -> report(
                example,
                switch (example.schema()) {
                    case STATE_SCHEMA -> state.check(example.payload());
                    case RESULT_SCHEMA -> result.check(example.payload());
                    default -> checkAction(example.payload());
                })));
        return examples.stream()
                .filter(example -> example.schema() == Section.STATE_SCHEMA)
                .map(Example::asRequest)
                .toList();
    }

    private void attempt(Runnable check) {
        try {
            check.run();
        } catch (Budget.Spent | StackOverflowError e) {
            // What is too intricate to review may still be played.
        }
    }

    private void reviewSchemas(SchemaValidator validator, List<Root> roots) {
        attempt(() -> roots.forEach(new SchemaReview(validator, findings)::review));
    }

    private void reviewDefault() {
        String subject = "the defaultTimeoutAction \"" + Wording.clip(defaultAction) + "\" ";
        int line = front.line("defaultTimeoutAction");
        if (Flattener.allows(actions, defaultAction, new Budget())) {
            faults(defaultAction, Json.object()).stream()
                    .findFirst()
                    .ifPresent(fault -> findings.warning(
                            line,
                            subject + "is sent with no parameters, and fails the Action Schema: " + fault.message()));
        } else if (!isNeverSent(defaultAction)) {
            findings.warning(
                    line, subject + "is not allowed by the Action Schema, so nothing is sent when time runs out");
        }
    }

    private boolean isNeverSent(String action) {
        return action.equals(defaultAction)
                && front.text("gameModel").equals("phase_based")
                && DOES_NOTHING.matcher(Titles.key(action)).matches();
    }

    private String key(String action) {
        ActionSchema.Plan plan = actions.plan(action);
        return plan == null ? ActionKey.ACTION : plan.key();
    }

    private List<Fault> checkAction(ObjectNode payload) {
        String name = Json.string(payload.has(ActionKey.ACTION) ? payload.get(ActionKey.ACTION) : payload.get("type"));
        if (name == null || (!payload.has(ActionKey.ACTION) && key(name).equals(ActionKey.ACTION))) {
            return List.of(new Fault("/action", "action must name the action"));
        }
        if (isNeverSent(name)) {
            return List.of();
        }
        return faults(name, payload).stream()
                .map(fault -> fault.equals(Fault.UNKNOWN_ACTION)
                        ? new Fault(fault.path(), "there is no action \"" + Wording.clip(name) + "\"")
                        : fault)
                .toList();
    }

    private List<Fault> faults(String action, ObjectNode parameters) {
        ArrayNode offers = Json.array().add(Json.object().put("type", action));
        Verdict verdict = ActionJudge.judge(actions, parameters.deepCopy().put(ActionKey.ACTION, action), offers);
        return verdict instanceof Verdict.Invalid invalid ? invalid.faults() : List.of();
    }

    private void report(Example example, List<Fault> faults) {
        faults.stream()
                // A shortened value, such as an address, is not meant to pass.
                .filter(fault -> Stream.of("...", "…")
                        .noneMatch(example.payload().at(fault.path()).asString("")::contains))
                .findFirst()
                .ifPresent(fault -> findings.warning(
                        example.line(),
                        "this example fails the " + example.schema().title() + ": " + fault.message()));
    }
}
