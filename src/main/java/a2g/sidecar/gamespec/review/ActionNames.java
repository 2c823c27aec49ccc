package a2g.sidecar.gamespec.review;

import a2g.sidecar.gamespec.action.ActionSchema;
import a2g.sidecar.gamespec.action.Flattener;
import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.document.Section;
import a2g.sidecar.gamespec.document.Titles;
import a2g.sidecar.gamespec.fault.Wording;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the actions that the Actions section lists with those of the Action Schema. */
final class ActionNames {
    private static final int MAX_COMPARED = 200;
    /** A name that opens a heading, a list item, a table row or a paragraph, and is set off from what follows. */
    private static final Pattern ENTRY = Pattern.compile(
            "(?<lead>\\s*+(?:#++|[-+|]|\\*(?=\\s)|\\d++[.)]|(?=[*`])))\\s*+(?:[\\d.]++\\s++)?[*_]*+(?<code>`?)"
                    + "(?<name>\\p{L}[\\w -]{0,60}?)(?:[*`]++|\\s*+[:|({]|\\s\\p{Pd}|\\s*+$)");

    private static final Pattern IDENTIFIER = Pattern.compile("[a-z][\\w-]*+");

    /** @param list the same for the entries of one table, or of one level of headings or items */
    private record Listed(String list, String name, boolean isCode) {}

    private final ActionSchema schema;
    private final Budget budget = new Budget();
    private final Map<String, String> texts;

    /** @param texts each section's markdown, by title */
    ActionNames(ActionSchema schema, Map<String, String> texts) {
        this.schema = schema;
        this.texts = texts;
    }

    List<String> differences(String defaultAction) {
        List<Listed> listed = listed(text(Section.ACTIONS));
        if (listed.isEmpty()) {
            return List.of();
        }
        List<String> names = schema.names().stream()
                .limit(MAX_COMPARED)
                .filter(name -> Flattener.allows(schema, name, budget))
                .toList();
        Set<String> keys = names.stream().map(Titles::key).collect(Collectors.toSet());
        List<String> absent = unmentioned(names, text(Section.ACTIONS));
        // A list of parameters or of bets names no action.
        Set<String> lists = listed.stream()
                .filter(entry -> keys.contains(Titles.key(entry.name)) || Flattener.allows(schema, entry.name, budget))
                .map(Listed::list)
                .collect(Collectors.toCollection(HashSet::new));
        if (lists.isEmpty() && !absent.isEmpty()) {
            lists.add(listed.get(0).list);
        }
        List<String> strays = listed.stream()
                .filter(entry -> lists.contains(entry.list) && !entry.name.equals(defaultAction))
                .filter(entry -> entry.isCode
                        || (!keys.contains(Titles.key(entry.name))
                                && IDENTIFIER.matcher(entry.name).matches()))
                .map(Listed::name)
                .distinct()
                .filter(name -> !Flattener.allows(schema, name, budget) && !isParameterOrState(name))
                .toList();

        return Stream.concat(
                        strays.stream()
                                .map(name -> "the Actions section lists \"" + name
                                        + "\", which the Action Schema does not allow"),
                        absent.stream()
                                .map(name -> "the Action Schema has \"" + Wording.clip(name)
                                        + "\", which the Actions section does not mention"))
                .toList();
    }

    private boolean isParameterOrState(String name) {
        String field = "\"" + name + "\":";
        return name.matches("(min|max)[A-Z_].*")
                || text(Section.ACTION_SCHEMA).contains(field)
                || text(Section.STATE_SCHEMA).contains(field);
    }

    private String text(Section section) {
        return texts.getOrDefault(section.title(), "");
    }

    private static List<String> unmentioned(List<String> names, String text) {
        String words = words(text);
        return names.stream().filter(name -> !words.contains(words(name))).toList();
    }

    /** The same for {@code Double Down}, {@code double_down} and {@code doubleDown}, with a space at each end. */
    private static String words(String text) {
        return (" " + text + " ")
                .replaceAll("(?<=\\p{Ll})(?=\\p{Lu})|[^\\p{L}\\p{N}]++", " ")
                .toLowerCase(Locale.ROOT);
    }

    private static List<Listed> listed(String section) {
        List<Listed> listed = new ArrayList<>();
        List<String> lines = section.lines().toList();
        boolean isCode = false;
        int run = 0;
        for (int i = 0; i < lines.size() && listed.size() < MAX_COMPARED; i++) {
            String line = lines.get(i);
            isCode ^= line.strip().startsWith("```") || line.strip().startsWith("~~~");
            boolean isTableHead = line.contains("|")
                    && i + 1 < lines.size()
                    && lines.get(i + 1).matches("[\\s|:]*+-[\\s|:-]*+");
            Matcher entry = ENTRY.matcher(line);
            boolean isEntry = !isCode && !isTableHead && entry.lookingAt();
            // A heading, a new table or a paragraph ends a list.
            if (isTableHead || line.matches("[#\\p{L}].*")) {
                run++;
            }
            if (isEntry) {
                String lead = entry.group("lead").replaceAll("\\d+", "1");
                listed.add(new Listed(
                        lead.contains("#") ? lead : run + lead,
                        entry.group("name").strip(),
                        !entry.group("code").isEmpty()));
            }
        }
        return listed;
    }
}
