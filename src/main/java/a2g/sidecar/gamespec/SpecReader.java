package a2g.sidecar.gamespec;

import a2g.sidecar.gamespec.action.ActionSchema;
import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.document.FrontMatter;
import a2g.sidecar.gamespec.document.Outline;
import a2g.sidecar.gamespec.document.Section;
import a2g.sidecar.gamespec.document.Sections;
import a2g.sidecar.gamespec.document.Titles;
import a2g.sidecar.gamespec.fault.Findings;
import a2g.sidecar.gamespec.regex.EcmaPattern;
import a2g.sidecar.gamespec.review.ExampleRequest;
import a2g.sidecar.gamespec.review.SpecReview;
import a2g.sidecar.gamespec.schema.Drafts;
import a2g.sidecar.gamespec.schema.Keywords;
import a2g.sidecar.gamespec.schema.PayloadSchema;
import a2g.sidecar.gamespec.schema.SchemaBlock;
import a2g.sidecar.gamespec.schema.SchemaFinder;
import a2g.sidecar.gamespec.schema.SchemaLinker;
import a2g.sidecar.gamespec.schema.SchemaLinker.Root;
import a2g.sidecar.gamespec.tools.ToolWriter;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a document into a {@link GameSpec}, going on after an error so that an author hears of all of them at once. */
final class SpecReader {
    private static final int MAX_LINES = 50_000;
    private static final int MAX_MARKERS = 20_000;
    private static final int MAX_HEADINGS = 2000;
    // Measured on the heap, for specs of prose, of subschemas, of enums and of patterns.
    private static final int BYTES_A_CHARACTER = 5;
    private static final int BYTES_A_VALUE = 450;
    private static final int BYTES_AN_INSTRUCTION = 32;

    private static final Pattern WHOLE_PAYLOAD =
            Pattern.compile("(full|complete|whole|main)?(game|round)?(state|result|request|definition)?");

    private final Findings findings;
    private final ObjectNode schemas = Json.object();

    private SpecReader(Findings findings) {
        this.findings = findings;
    }

    /** Null where the findings hold an error. */
    static @Nullable GameSpec read(String markdown, Findings findings) {
        try {
            return new SpecReader(findings).read(markdown);
        } catch (Budget.Spent | StackOverflowError e) {
            findings.error(1, "the spec is too intricate to read. Nest its markdown and schemas less deeply");
        } catch (RuntimeException e) {
            // Three parsers have seen a stranger's text. Whatever one of them throws, only this game is lost.
            findings.error(
                    1,
                    "the spec could not be read (" + Text.oneLine(e.toString(), 200)
                            + "). Simplify it to find the cause");
        }
        return null;
    }

    static String tooLarge() {
        return "the spec is larger than " + GameSpec.MAX_BYTES + " bytes. Shorten it";
    }

    private @Nullable GameSpec read(String markdown) {
        if (markdown.length() > GameSpec.MAX_BYTES
                || markdown.getBytes(StandardCharsets.UTF_8).length > GameSpec.MAX_BYTES) {
            findings.error(1, tooLarge());
            return null;
        }
        List<String> lines =
                markdown.replaceFirst("^(\\s*+)\uFEFF++", "$1").lines().toList();
        if (lines.size() > MAX_LINES
                || lines.stream().mapToInt(Outline::markers).sum() > MAX_MARKERS) {
            findings.error(
                    1,
                    "the spec has more than %d lines, or %d list and quote markers. Shorten it"
                            .formatted(MAX_LINES, MAX_MARKERS));
            return null;
        }
        FrontMatter front = new FrontMatter(lines, findings);
        Outline outline = Outline.of(lines, front.bodyStart());
        if (outline.headings().size() > MAX_HEADINGS) {
            findings.error(1, "the spec has more than " + MAX_HEADINGS + " headings. Remove some");
            return null;
        }
        Sections sections = new Sections(lines, outline, SchemaFinder::mayBeSchema);
        for (Section section : Section.values()) {
            if (section.isRequired() && !section.holdsSchema() && sections.line(section) == 0) {
                findings.warning(1, "there is no " + section.title() + " section");
            }
        }
        SchemaLinker.Result state = link(Section.STATE_SCHEMA, "state", sections);
        SchemaLinker.Result action = link(Section.ACTION_SCHEMA, "action", sections);
        SchemaLinker.Result result = link(Section.RESULT_SCHEMA, "result", sections);
        if (state == null || action == null || result == null || findings.errorCount() > 0) {
            return null;
        }
        ActionSchema actions = new ActionSchema(action, findings);
        PayloadSchema states = new PayloadSchema(state);
        PayloadSchema results = new PayloadSchema(result);
        List<ExampleRequest> examples =
                new SpecReview(front, sections, actions, findings).run(lines, states, action, results);
        Map<String, String> texts = sections.texts();
        ObjectNode description = front.fields().deepCopy().set("schemas", schemas);
        texts.forEach(description.putObject("sections")::put);
        findings.warnings().forEach(description.putArray("warnings")::add);
        ToolWriter tools = new ToolWriter(actions, texts.getOrDefault(Section.ACTIONS.title(), ""));
        int programs = Stream.of(state, action, result)
                .flatMap(linked -> linked.schema().patterns().values().stream())
                .mapToInt(EcmaPattern::programSize)
                .sum();
        int weight = BYTES_A_CHARACTER * markdown.length()
                + BYTES_AN_INSTRUCTION * programs
                + weight(description)
                + examples.stream()
                        .mapToInt(example -> weight(example.payload()))
                        .sum();
        return new GameSpec(markdown, description, states, actions, results, tools, examples, weight);
    }

    /** An object is most often a subschema, which has a validator of its own. */
    private static int weight(JsonNode value) {
        return (value.isObject() ? 2 : 1) * BYTES_A_VALUE
                + value.valueStream().mapToInt(SpecReader::weight).sum();
    }

    private SchemaLinker.@Nullable Result link(Section section, String name, Sections sections) {
        List<SchemaBlock> blocks = SchemaFinder.find(section, sections, findings);
        SchemaLinker.Result linked = SchemaLinker.link(blocks, findings);
        if (linked == null) {
            return null;
        }
        List<Root> roots = section == Section.ACTION_SCHEMA ? linked.roots() : forWholePayload(section, linked.roots());
        schemas.set(name, blocks.size() == 1 ? blocks.get(0).json() : bundle(blocks, roots));
        return new SchemaLinker.Result(linked.schema(), roots, linked.lent());
    }

    /** A block that describes a part, such as one card, must not become a way for any payload to pass. */
    private List<Root> forWholePayload(Section section, List<Root> all) {
        String field = section == Section.STATE_SCHEMA ? "\"availableActions\"" : "\"winners\"";
        List<Root> likely =
                prefer(all, root -> root.block().place().code().text().contains(field));
        List<Root> main = prefer(likely, SpecReader::isHeadedAsWhole);
        Predicate<Root> isMarked = root -> root.block().json().has("$schema");
        // A part under its own subheading does not displace the main block by having a $schema.
        boolean marksOnlyParts =
                likely.stream().anyMatch(isMarked) && main.stream().noneMatch(isMarked);
        List<Root> roots = marksOnlyParts ? main : prefer(likely, isMarked);
        for (Root root : all) {
            if (roots.stream()
                    .noneMatch(used -> used.block().line() == root.block().line())) {
                findings.warning(
                        root.block().line(),
                        "this block of the " + section.title()
                                + " is not used, since another describes the payload and does not refer to it");
            }
        }
        if (roots.size() > 1) {
            findings.warning(
                    roots.get(1).block().line(),
                    "the " + section.title()
                            + " has several schemas, so a payload passes if it fits any. Join them to say otherwise");
        }
        return roots;
    }

    private static boolean isHeadedAsWhole(Root root) {
        Set<String> keys = Titles.actionKeys(root.block().place().heading());
        return keys.isEmpty() || keys.stream().anyMatch(WHOLE_PAYLOAD.asMatchPredicate());
    }

    private static List<Root> prefer(List<Root> roots, Predicate<Root> mark) {
        return roots.stream().anyMatch(mark) ? roots.stream().filter(mark).toList() : roots;
    }

    /** Several blocks as one document, for a reader. A block keeps its own references by having an {@code $id}. */
    private static ObjectNode bundle(List<SchemaBlock> blocks, List<Root> roots) {
        Set<Integer> applied = roots.stream().map(root -> root.block().line()).collect(Collectors.toSet());
        ObjectNode bundle = Json.object().put("$schema", Drafts.CURRENT);
        Set<JsonNode> ids = new HashSet<>();
        for (SchemaBlock block : blocks) {
            ObjectNode schema = block.json() instanceof ObjectNode object ? object.deepCopy() : Json.object();
            if (block.isOnlyDefinitions() && !schema.has("$id")) {
                Keywords.DEFINITIONS.stream()
                        .filter(schema::has)
                        .forEach(
                                keyword -> bundle.withObjectProperty(keyword).setAll((ObjectNode) schema.get(keyword)));
                continue;
            }
            boolean needsId = schema.has("$id")
                    ? !ids.add(schema.get("$id"))
                    : Keywords.DEFINITIONS.stream().anyMatch(schema::has);
            if (needsId) {
                schema.put("$id", "urn:a2g:line:" + block.line());
            }
            if (!schema.has("title")
                    && !Titles.actionKeys(block.place().heading()).isEmpty()) {
                schema.put("title", Titles.plain(block.place().heading()));
            }
            if (applied.contains(block.line())) {
                bundle.withArrayProperty("anyOf").add(schema);
            } else {
                bundle.withObjectProperty("$defs").set("line" + block.line(), schema);
            }
        }
        return bundle;
    }
}
