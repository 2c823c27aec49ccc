package a2g.sidecar.gamespec.document;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes out what a documentation site puts around markdown: its comments, and the indentation of fences and headings
 * inside its tags. Every line keeps its number. What a fence holds is masked, since code is read from the original.
 */
final class SiteMarkup {
    private static final Pattern FENCE = Pattern.compile("([\\s>*+.)\\d-]*+)(`{3,}+(?=[^`]*+$)|~{3,}+)");
    private static final Pattern TAG = Pattern.compile("<(/?)(?:[A-Z][\\w.]*+|details|div|section)(?=[\\s>]|$)");
    private static final Map<String, String> COMMENTS = Map.of("<!--", "-->", "{/*", "*/}");

    private final List<String> lines;
    /** The ends of comments that the rest of the document lacks, so that each is looked for once. */
    private final Set<String> missingEnds = new HashSet<>();

    private int openTags;

    private SiteMarkup(List<String> lines) {
        this.lines = new ArrayList<>(lines);
    }

    static List<String> removed(List<String> lines, int from) {
        SiteMarkup markup = new SiteMarkup(lines);
        int next = from;
        while (next < lines.size()) {
            next = markup.rewrite(next);
        }
        return markup.lines;
    }

    /** Returns the index of the line after what starts here. */
    private int rewrite(int at) {
        Matcher fence = FENCE.matcher(lines.get(at));
        if (fence.lookingAt()) {
            return lift(at, fence.group(1), fence.group(2));
        }
        String bare = lines.get(at).strip();
        for (Map.Entry<String, String> comment : COMMENTS.entrySet()) {
            if (bare.startsWith(comment.getKey()) && !missingEnds.contains(comment.getValue())) {
                return blank(at, comment.getValue());
            }
        }
        if (bare.startsWith("<") && !bare.endsWith("/>")) {
            TAG.matcher(bare)
                    .results()
                    .forEach(tag ->
                            openTags = Math.max(0, openTags + (tag.group(1).isEmpty() ? 1 : -1)));
        } else if (openTags > 0 && bare.startsWith("##")) {
            lines.set(at, bare);
        }
        return at + 1;
    }

    private int blank(int first, String end) {
        for (int last = first; last < lines.size(); last++) {
            if (lines.get(last).contains(end)) {
                Collections.fill(lines.subList(first, last + 1), "");
                return last + 1;
            }
        }
        missingEnds.add(end);
        return first + 1;
    }

    /** Moves a closed fence to the left edge. One that opens behind a list or quote marker is left to the parser. */
    private int lift(int first, String margin, String mark) {
        for (int last = first + 1; last < lines.size(); last++) {
            String line = lines.get(last);
            if (!margin.isEmpty() && line.startsWith("#")) {
                return last;
            }
            Matcher fence = FENCE.matcher(line);
            if (fence.lookingAt()
                    && fence.group(2).startsWith(mark)
                    && line.substring(fence.end()).isBlank()
                    && fence.group(1).length() <= margin.length() + 3
                    && (!margin.isBlank() || fence.group(1).isBlank())) {
                if (margin.isBlank()) {
                    lines.set(first, lines.get(first).stripLeading());
                    Collections.fill(lines.subList(first + 1, last), "x");
                    lines.set(last, mark);
                }
                return last + 1;
            }
        }
        return lines.size();
    }
}
