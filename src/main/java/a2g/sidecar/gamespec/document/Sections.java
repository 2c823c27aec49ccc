package a2g.sidecar.gamespec.document;

import a2g.sidecar.gamespec.document.Outline.CodeBlock;
import a2g.sidecar.gamespec.document.Outline.Heading;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Divides a document into sections. Of the headings that could open a section, an exact title beats a loose one and a
 * higher level beats a lower; the others are subheadings.
 */
public final class Sections {
    private static final int LOOSE = 10;

    /**
     * A code block of a schema section.
     *
     * @param heading the nearest heading above it
     * @param isBeyond whether a heading that does not end the section, at the section's level or higher, came between
     */
    public record Placed(CodeBlock code, String heading, boolean isBeyond) {}

    private final List<String> lines;
    private final List<Heading> headings;
    private final NavigableMap<Integer, CodeBlock> blocks = new TreeMap<>();
    private final NavigableSet<Integer> schemaLines = new TreeSet<>();
    private final Map<Heading, Section> openings = new HashMap<>();

    public Sections(List<String> lines, Outline outline, Predicate<CodeBlock> mayBeSchema) {
        this.lines = lines;
        this.headings = outline.headings();
        outline.blocks().forEach(block -> blocks.put(block.line(), block));
        outline.blocks().stream().filter(mayBeSchema).forEach(block -> schemaLines.add(block.line()));
        List<String> keys = headings.stream()
                .map(heading -> Titles.key(Titles.plain(heading.text())))
                .toList();
        Stream.of(Section.values())
                .sorted(Comparator.comparing(section -> !section.holdsSchema()))
                .forEach(section -> open(section, keys));
    }

    /** The line of the section's first heading, or 0 where it has none. */
    public int line(Section section) {
        return headings.stream()
                .filter(heading -> openings.get(heading) == section)
                .mapToInt(Heading::line)
                .findFirst()
                .orElse(0);
    }

    public List<Placed> blocks(Section section) {
        List<Placed> found = new ArrayList<>();
        Heading opening = null;
        boolean isBeyond = false;
        for (int i = 0; i < headings.size(); i++) {
            Heading heading = headings.get(i);
            Section opened = openings.get(heading);
            if (opened == section) {
                opening = heading;
                isBeyond = false;
            } else if (opening != null) {
                boolean isBelow = heading.level() > opening.level();
                isBeyond |= !isBelow;
                // A prose title that also stands elsewhere may be a careless subheading here.
                if (opened != null
                        && (opened.holdsSchema()
                                || (!isBelow && Collections.frequency(openings.values(), opened) == 1))) {
                    opening = null;
                }
            }
            if (opening != null) {
                for (CodeBlock block : blocksUnder(i)) {
                    found.add(new Placed(block, heading.text(), isBeyond));
                }
            }
        }
        return found;
    }

    /** Each section's markdown, under A2G's title for it or else its own. A repeated title's texts are joined. */
    public Map<String, String> texts() {
        Map<String, List<String>> parts = new LinkedHashMap<>();
        for (int i = 0, next; i < headings.size(); i = next) {
            Heading heading = headings.get(i);
            next = i + 1;
            while (next < headings.size()
                    && !openings.containsKey(headings.get(next))
                    && headings.get(next).level() > heading.level()) {
                next++;
            }
            Section section = openings.get(heading);
            String text = String.join("\n", lines.subList(heading.lastLine(), end(next - 1)))
                    .strip();
            if (section != null || !text.isEmpty()) {
                String title = section != null ? section.title() : Titles.plain(heading.text());
                parts.computeIfAbsent(title, unused -> new ArrayList<>()).add(text);
            }
        }
        Map<String, String> texts = new LinkedHashMap<>();
        parts.forEach((title, text) -> texts.put(title, String.join("\n\n", text)));
        return texts;
    }

    private void open(Section section, List<String> keys) {
        NavigableMap<Integer, List<Heading>> byRank = new TreeMap<>();
        for (int i = 0; i < headings.size(); i++) {
            Heading heading = headings.get(i);
            boolean isExact = section.isNamedBy(keys.get(i));
            if ((isExact || section.isLooselyNamedBy(keys.get(i))) && !openings.containsKey(heading)) {
                // A mention of a schema in the prose, even with an example, must not hide the section that holds it.
                boolean isBare = section.holdsSchema() && !leadsToSchema(i, keys);
                int rank = heading.level() + (isExact ? 0 : LOOSE) + (isBare ? 2 * LOOSE : 0);
                byRank.computeIfAbsent(rank, unused -> new ArrayList<>()).add(heading);
            }
        }
        if (!byRank.isEmpty()) {
            byRank.firstEntry().getValue().forEach(heading -> openings.put(heading, section));
        }
    }

    private boolean leadsToSchema(int index, List<String> keys) {
        Integer code = schemaLines.higher(headings.get(index).line());
        if (code == null) {
            return false;
        }
        for (int i = index + 1; i < headings.size() && headings.get(i).line() < code; i++) {
            boolean isBelow = headings.get(i).level() > headings.get(index).level();
            boolean isAbove = headings.get(i).level() < headings.get(index).level();
            for (Section other : Section.values()) {
                boolean ends = other.isNamedBy(keys.get(i))
                        ? other.holdsSchema() || !isBelow
                        : isAbove && other.isLooselyNamedBy(keys.get(i));
                if (ends) {
                    return false;
                }
            }
        }
        return true;
    }

    private Collection<CodeBlock> blocksUnder(int index) {
        return blocks.subMap(headings.get(index).line(), false, end(index), true)
                .values();
    }

    /** The last line before the next heading. */
    private int end(int index) {
        return index + 1 < headings.size() ? headings.get(index + 1).line() - 1 : lines.size();
    }
}
