package a2g.sidecar.gamespec.schema;

import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.gamespec.regex.EcmaPattern;
import a2g.sidecar.support.json.Json;
import com.networknt.schema.Error;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.OutputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaContext;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.dialect.Dialects;
import com.networknt.schema.keyword.AbstractKeyword;
import com.networknt.schema.keyword.AbstractKeywordValidator;
import com.networknt.schema.keyword.Keyword;
import com.networknt.schema.keyword.KeywordType;
import com.networknt.schema.keyword.KeywordValidator;
import com.networknt.schema.path.NodePath;
import com.networknt.schema.path.PathType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Validates against one section's schemas, with networknt, in a registry of their own and within a {@link Budget}. */
public final class SchemaValidator {
    public static final int MAX_FAULTS = 10;

    private static final int STEPS_FOR_A_SCHEMA = 12;
    private static final int STEPS_FOR_AN_ERROR = 32;

    /** The library calls a pattern with no context, so the budget of the validation under way is kept here. */
    private static final ThreadLocal<Budget> BUDGET = new ThreadLocal<>();

    private interface Step {
        void apply(ExecutionContext context, JsonNode value, JsonNode root, NodePath path);
    }

    private final LinkedSchema linked;
    private final Schema document;
    private final Schema[] targets;
    private final Map<JsonNode, Schema> byNode = Collections.synchronizedMap(new IdentityHashMap<>());

    public SchemaValidator(LinkedSchema linked) {
        this.linked = linked;
        this.targets = new Schema[linked.targets().size()];
        SchemaRegistryConfig config = config().regularExpressionFactory(source -> {
                    EcmaPattern pattern = linked.pattern(source);
                    return text -> pattern.isFoundIn(text, BUDGET.get());
                })
                .build();
        this.document = SchemaRegistry.withDialect(dialect(), registry -> registry.schemaRegistryConfig(config))
                .getSchema(Json.object());
        for (int i = 0; i < targets.length; i++) {
            JsonNode target = linked.targets().get(i);
            targets[i] = document.getSchemaContext()
                    .newSchema(document.getSchemaLocation().append(i), target, document);
            byNode.put(target, targets[i]);
        }
    }

    /** {@link FaultWriter} words every message, so the library's translations are never loaded. */
    static SchemaRegistryConfig.Builder config() {
        return SchemaRegistryConfig.builder()
                .pathType(PathType.JSON_POINTER)
                .formatAssertionsEnabled(false)
                .locale(Locale.ENGLISH)
                .messageSource((key, fallback, locale, arguments) -> key);
    }

    public LinkedSchema linked() {
        return linked;
    }

    /** Whether the value passes a subschema of the linked schema. */
    public boolean admits(JsonNode subschema, JsonNode value, Budget budget) {
        return errors(subschema, value, budget).isEmpty();
    }

    /**
     * Empty if the value is valid by any of the roots; else its faults by the one that it comes nearest.
     *
     * @param actionKey the property that names the action, where the value is an action
     */
    public List<Fault> check(List<JsonNode> roots, JsonNode value, @Nullable String actionKey, Budget budget) {
        try {
            List<Fault> nearest = List.of();
            for (JsonNode root : roots) {
                List<Error> errors = errors(root, value, budget);
                if (errors.isEmpty()) {
                    return List.of();
                }
                List<Fault> faults = new FaultWriter(this::schemaAt, actionKey, "the payload").write(errors);
                nearest = nearest.isEmpty() || faults.size() < nearest.size() ? faults : nearest;
            }
            return nearest;
        } catch (Budget.Spent | StackOverflowError e) {
            return List.of(new Fault(
                    "",
                    "the payload takes more than %d steps or %d nested schemas to check. It or its schema must be simpler"
                            .formatted(Budget.STEPS, Budget.MAX_DEPTH)));
        } catch (RuntimeException e) {
            // What cannot be checked is not valid, and must not take the other tables down.
            return List.of(new Fault(
                    "", "the payload could not be checked: " + e.getClass().getSimpleName()));
        }
    }

    private List<Error> errors(JsonNode subschema, JsonNode value, Budget budget) {
        Schema schema = byNode.computeIfAbsent(
                subschema, node -> document.getSchemaContext().newSchema(document.getSchemaLocation(), node, document));
        // Errors are charged too, since a failing branch keeps all of its own.
        ExecutionContext context =
                new ExecutionContext(schema.createExecutionContext().getExecutionConfig()) {
                    @Override
                    public void addError(Error error) {
                        budget.spend(STEPS_FOR_AN_ERROR);
                        super.addError(error);
                    }
                };
        BUDGET.set(budget);
        try {
            return schema.validate(context, value, OutputFormat.DEFAULT);
        } finally {
            BUDGET.remove();
        }
    }

    private JsonNode schemaAt(NodePath location) {
        return linked.targets().at(location.toString());
    }

    private Dialect dialect() {
        List<Keyword> own = new ArrayList<>(List.of(KeywordType.TRUE, KeywordType.FALSE));
        own.add(keyword(
                LinkedSchema.COST,
                (weight, location) -> (context, value, root, path) -> charge(weight.intValue(), context, value, path)));
        own.add(keyword(
                "$ref",
                (target, location) -> (context, value, root, path) ->
                        targets[target.intValue()].validate(context, value, root, path)));
        for (String name : Comparisons.KEYWORDS) {
            own.add(keyword(name, (argument, location) -> {
                Comparisons.Rule rule = Comparisons.rule(name, argument);
                return (context, value, root, path) -> {
                    if (!rule.holds(value, BUDGET.get())) {
                        context.addError(Error.builder()
                                .keyword(name)
                                .message(name)
                                .schemaLocation(location)
                                .schemaNode(argument)
                                .evaluationPath(context.getEvaluationPath())
                                .instanceLocation(path)
                                .instanceNode(value)
                                .build());
                    }
                };
            }));
        }
        Dialect standard = Dialects.getDraft202012();
        return Dialect.builder(Drafts.CURRENT)
                .specificationVersion(SpecificationVersion.DRAFT_2020_12)
                .keywords(standard.getKeywords().values().stream()
                        .filter(keyword -> Keywords.constrains(keyword.getValue()))
                        .toList())
                .keywords(own)
                .unknownKeywordFactory((name, context) -> null)
                .build();
    }

    /** Charges for what the library's keywords will go through: names, items, characters, digits and annotations. */
    private static void charge(int weight, ExecutionContext context, JsonNode value, NodePath path) {
        int depth = context.getEvaluationSchema().size();
        if (depth > Budget.MAX_DEPTH) {
            throw new Budget.Spent();
        }
        long size = value.isString()
                ? value.stringValue().length() / 4
                : value.isNumber() ? JsonValues.cost(value) : 4L * value.size();
        long steps = STEPS_FOR_A_SCHEMA + 2L * weight + size + depth / 4;
        if (context.isUnevaluatedPropertiesPresent() || context.isUnevaluatedItemsPresent()) {
            steps += (depth + size)
                    * context.getAnnotations()
                            .asMap()
                            .getOrDefault(path, List.of())
                            .size();
        }
        BUDGET.get().spend(steps);
    }

    private static Keyword keyword(String name, BiFunction<JsonNode, SchemaLocation, Step> compiler) {
        return new AbstractKeyword(name) {
            @Override
            public KeywordValidator newValidator(
                    SchemaLocation location, JsonNode argument, Schema parent, SchemaContext unused) {
                Step step = compiler.apply(argument, location);
                return new AbstractKeywordValidator(name, argument, location) {
                    @Override
                    public void validate(ExecutionContext context, JsonNode value, JsonNode root, NodePath path) {
                        step.apply(context, value, root, path);
                    }
                };
            }
        };
    }
}
