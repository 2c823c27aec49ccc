package a2g.sidecar.gamespec;

import static a2g.sidecar.gamespec.Specs.block;
import static a2g.sidecar.gamespec.Specs.json;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.gamespec.action.Verdict;
import a2g.sidecar.gamespec.fault.InvalidSpecException;
import a2g.sidecar.gamespec.schema.Drafts;
import a2g.sidecar.gamespec.schema.Keywords;
import a2g.sidecar.gamespec.schema.LinkedSchema;
import a2g.sidecar.gamespec.tools.Provider;
import a2g.sidecar.support.json.Json;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Seeded; {@code -Dseeds=N} runs more. A failure names its seed. */
class SpecPropertiesTest {
    private static final int SEEDS = Integer.getInteger("seeds", 400);
    private static final List<String> SCRAPS = List.of(
            "\n",
            "\r",
            "```",
            "~~~\n",
            "## ",
            "---\n",
            "\n===\n",
            "> ",
            "- ",
            "    ",
            "\t",
            "{",
            "}",
            "[",
            "\"",
            ":",
            "&a ",
            "*a",
            "!!set ",
            "? ",
            "<!--",
            "\0",
            "\uD83C",
            "\uFEFF",
            "%",
            "\\",
            "1e999",
            "null",
            "\"$ref\":\"#\",",
            "\"$id\":\"x\",",
            "\"$schema\":\"draft-04\",",
            "\n## Action Schema\n");
    private static final List<String> NAMES = List.of("action", "type", "amount", "x");
    private static final List<String> SCALARS =
            List.of("'quit'", "'roll'", "''", "'7'", "0", "1", "1.0", "5", "7.5", "51", "1e3", "true", "null");

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static String fields(Random random, List<String> names, Supplier<String> value) {
        return names.stream()
                .filter(name -> random.nextInt(3) == 0)
                .map(name -> "'" + name + "':" + value.get())
                .collect(Collectors.joining(",", "{", "}"));
    }

    private static String value(Random random, int depth) {
        return switch (depth == 0 ? 2 : random.nextInt(5)) {
            case 0 -> fields(random, NAMES, () -> value(random, depth - 1));
            case 1 -> "[" + Specs.repeat(random.nextInt(3), i -> value(random, depth - 1)) + "]";
            default -> pick(random, SCALARS);
        };
    }

    private static String schema(Random random, int depth) {
        Map<String, String> keywords = new LinkedHashMap<>();
        Supplier<String> part =
                () -> random.nextInt(8) == 0 ? Boolean.toString(random.nextBoolean()) : schema(random, depth - 1);
        for (int i = random.nextInt(3); i >= 0; i--) {
            switch (random.nextInt(depth == 0 ? 8 : 16)) {
                case 0 ->
                    keywords.put(
                            "type", pick(random, List.of("'object'", "'integer'", "'number'", "['string','array']")));
                case 1 -> keywords.put("const", value(random, 1));
                case 2 -> keywords.put("enum", "[" + Specs.repeat(3, n -> value(random, 1)) + "]");
                case 3 ->
                    keywords.put(
                            pick(
                                    random,
                                    List.of(
                                            "minimum",
                                            "maximum",
                                            "exclusiveMinimum",
                                            "exclusiveMaximum",
                                            "multipleOf")),
                            pick(random, List.of("1", "2.5", "5")));
                case 4 ->
                    keywords.put(
                            pick(
                                    random,
                                    List.of(
                                            "minLength",
                                            "maxLength",
                                            "minItems",
                                            "maxItems",
                                            "minProperties",
                                            "maxProperties")),
                            "1");
                case 5 -> keywords.put("required", "['" + pick(random, NAMES) + "']");
                case 6 -> keywords.put("uniqueItems", "true");
                case 7 -> keywords.put("pattern", "'^r'");
                case 8, 9, 10 ->
                    keywords.put(
                            pick(
                                    random,
                                    List.of(
                                            "properties",
                                            "properties",
                                            "properties",
                                            "patternProperties",
                                            "dependentSchemas")),
                            fields(random, NAMES, part));
                case 11, 12 ->
                    keywords.put(
                            pick(random, List.of("allOf", "anyOf", "oneOf", "prefixItems")),
                            "[" + part.get() + "," + part.get() + "]");
                case 13 -> Stream.of("if", "then", "else").forEach(keyword -> keywords.put(keyword, part.get()));
                case 14 -> keywords.put("items", "{'$ref':'#'}");
                default -> keywords.put(pick(random, List.copyOf(new TreeSet<>(Keywords.ONE_SCHEMA))), part.get());
            }
        }
        return keywords.entrySet().stream()
                .map(entry -> "'" + entry.getKey() + "':" + entry.getValue())
                .collect(Collectors.joining(",", "{", "}"));
    }

    private static void forEachSeed(Consumer<Random> property) {
        for (int seed = 0; seed < SEEDS; seed++) {
            try {
                property.accept(new Random(new SplittableRandom(seed).nextLong()));
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("seed " + seed + ": " + e, e);
            }
        }
    }

    /** Whatever is allowed was offered and is within its bounds, and nothing given is changed. */
    private static void play(GameSpec spec, Random random) {
        JsonNode offers = json("[" + value(random, 1) + "," + Specs.OFFERS.substring(1));
        for (int i = 0; i < 10; i++) {
            ObjectNode response = ((ObjectNode) json(fields(random, NAMES, () -> value(random, 1))))
                    .put("action", pick(random, List.of("quit", "roll", "roll", "7")));
            JsonNode before = Json.array().add(response).add(offers).deepCopy();
            Verdict verdict = spec.judge(response, offers);
            if (verdict instanceof Verdict.Allowed allowed) {
                assertThat(allowed.offers())
                        .isNotEmpty()
                        .allMatch(entry -> entry.get("type").equals(response.get("action")));
                if (allowed.payload().has("amount")
                        && allowed.offers().stream().allMatch(entry -> entry.has("minAmount"))) {
                    assertThat(Json.decimal(allowed.payload().get("amount")))
                            .isBetween(BigDecimal.valueOf(5), BigDecimal.valueOf(50));
                }
            } else if (verdict instanceof Verdict.Invalid invalid) {
                assertThat(invalid.faults())
                        .hasSizeBetween(1, 10)
                        .noneMatch(fault -> fault.message().contains("be checked"));
            }
            assertThat((JsonNode) Json.array().add(response).add(offers)).isEqualTo(before);
        }
        ArrayNode tools = spec.tools(offers);
        assertThat(tools.findValuesAsString("name")).contains("quit", "roll");
        for (Provider provider : Provider.values()) {
            assertThat(provider.adapt(tools)).hasSameSizeAs(tools);
        }
        for (String keyword : List.of("$ref", "allOf", "oneOf", "if", LinkedSchema.COST)) {
            assertThat(tools.findValues(keyword)).isEmpty();
        }
        assertThat(tools.findValues("anyOf").stream().flatMap(JsonNode::valueStream))
                .allSatisfy(choice -> assertThat(choice.propertyNames()).isSubsetOf("type", "enum"));
    }

    @Test
    void aMutatedSpecLoadsOrIsRefusedByName() {
        List<String> samples = Stream.concat(
                        DocumentFormsTest.spellings(),
                        ActionFormsTest.forms().map(form -> Specs.spec(block(Specs.STATE), form)))
                .toList();
        forEachSeed(random -> {
            StringBuilder text = new StringBuilder(pick(random, samples));
            for (int i = random.nextInt(3); i >= 0; i--) {
                int at = random.nextInt(text.length());
                text.replace(at, at + (random.nextBoolean() ? 0 : random.nextInt(20)), pick(random, SCRAPS));
            }
            try {
                play(GameSpec.parse(text.toString()), random);
            } catch (InvalidSpecException e) {
                assertThat(e.getMessage()).matches("line \\d+: .+").doesNotContain("Exception");
            }
        });
    }

    @Test
    void anyActionSchemaJudgesAnyAction() {
        forEachSeed(random -> play(
                Specs.withActions(Stream.generate(() -> "### " + pick(random, List.of("roll", "quit", "all")) + "\n"
                                + block("{'$schema':'" + Drafts.CURRENT + "',"
                                        + schema(random, 3).substring(1)))
                        .limit(1 + random.nextInt(2))
                        .collect(Collectors.joining())),
                random));
    }

    @Test
    void ourVerdictsAreThoseOfTheUnmodifiedLibrary() {
        forEachSeed(random -> {
            String schema = schema(random, 3);
            GameSpec spec = Specs.withState(schema);
            Schema plain = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                    .getSchema(json(schema));
            for (int i = 0; i < 20; i++) {
                JsonNode value = json(value(random, 2));
                assertThat(spec.checkState(value).isEmpty())
                        .as("%s on %s", schema, value)
                        .isEqualTo(plain.validate(value).isEmpty());
            }
        });
    }
}
