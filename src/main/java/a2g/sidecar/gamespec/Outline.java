package a2g.sidecar.gamespec;

import com.vladsch.flexmark.ast.FencedCodeBlock;
import com.vladsch.flexmark.ast.IndentedCodeBlock;
import com.vladsch.flexmark.parser.Parser;
import com.vladsch.flexmark.parser.internal.InlineParserImpl;
import com.vladsch.flexmark.util.ast.Document;
import com.vladsch.flexmark.util.ast.Node;
import com.vladsch.flexmark.util.data.MutableDataSet;
import com.vladsch.flexmark.util.sequence.BasedSequence;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A document's headings and code blocks. flexmark is shown a copy with short lines and shallow nesting, and parses no
 * inline markup, since each of those can cost it quadratic time. Text is then taken from the original by line.
 */
record Outline(List<Heading> headings, List<CodeBlock> blocks) {
    private static final int MAX_LINE = 300;
    private static final int MAX_MARGIN = 48;
    private static final String MARGIN = " \t>*+-.)0123456789";
    private static final Pattern HTML_HEADING = Pattern.compile("(?i)\\s*+<h([1-6])\\b[^>]*+>(.*)</h\\1>\\s*");
    private static final Pattern TAG_LINE = Pattern.compile("\\s*+</?[A-Za-z].*>\\s*");
    private static final Pattern TIGHT_HEADING = Pattern.compile("^( {0,3}#{2,6}+)\\h?");
    private static final Parser PARSER = Parser.builder(new MutableDataSet()
                    .set(Parser.REFERENCE_PARAGRAPH_PRE_PROCESSOR, false)
                    .set(Parser.HEADING_NO_ATX_SPACE, false))
            .customInlineParserFactory((options, special, delimiters, processors, links, extensions) ->
                    new InlineParserImpl(options, special, delimiters, processors, links, extensions) {
                        @Override
                        public void parse(BasedSequence content, Node block) {
                            // Titles are cleaned by Titles, and other prose is passed on as it is.
                        }
                    })
            .build();

    /** Lines count from 1; {@code lastLine} differs from {@code line} for an underlined heading. */
    record Heading(int line, int lastLine, int level, String text) {}

    /** {@code line} is that of the first line of {@code text}. */
    record CodeBlock(int line, String language, String text) {}

    static Outline of(List<String> lines, int bodyStart) {
        StringBuilder copy = new StringBuilder();
        int[] starts = new int[lines.size()];
        for (int i = 0; i < lines.size(); i++) {
            starts[i] = copy.length();
            copy.append(i < bodyStart ? "" : simplified(lines.get(i))).append('\n');
        }
        Document document = PARSER.parse(copy.toString());
        Outline outline = new Outline(new ArrayList<>(), new ArrayList<>());
        for (Node node : document.getDescendants()) {
            int first = lineAt(starts, node.getStartOffset());
            int last = lineAt(starts, Math.max(node.getStartOffset(), node.getEndOffset() - 1));
            if (node instanceof com.vladsch.flexmark.ast.Heading heading) {
                // Prose that runs straight into an underlined title is no part of the title.
                String text = heading.getText().toString().strip();
                String title = text.substring(text.lastIndexOf('\n') + 1);
                outline.headings.add(new Heading(Math.max(first, last - 1), last, heading.getLevel(), title));
            } else if (node instanceof FencedCodeBlock fence) {
                int end = fence.getClosingMarker().isEmpty() ? last : last - 1;
                String language = fence.getInfo().toString().strip().toLowerCase(Locale.ROOT);
                outline.blocks.add(new CodeBlock(first + 1, language, code(lines, first + 1, end)));
            } else if (node instanceof IndentedCodeBlock) {
                outline.blocks.add(indented(lines, first, last));
            }
        }
        return outline;
    }

    /** A fence indented by four spaces is, strictly, part of an indented block's text. */
    private static CodeBlock indented(List<String> lines, int first, int last) {
        String opening = lines.get(first - 1).strip();
        return opening.startsWith("```") || opening.startsWith("~~~")
                ? new CodeBlock(first + 1, opening.replaceAll("[`~ ]", ""), code(lines, first + 1, last - 1))
                : new CodeBlock(first, "", code(lines, first, last));
    }

    private static String simplified(String whole) {
        String line = whole.length() > MAX_LINE ? whole.substring(0, MAX_LINE) : whole;
        int margin = span(line, MARGIN);
        if (margin > MAX_MARGIN
                && !line.isBlank()
                && span(line.strip(), "-") < line.strip().length()) {
            return line.substring(0, span(line, " \t>") > MAX_MARGIN ? MAX_MARGIN : span(line, " \t>")) + "x";
        }
        Matcher heading = HTML_HEADING.matcher(line);
        if (heading.matches()) {
            return "#".repeat(Integer.parseInt(heading.group(1))) + " " + heading.group(2);
        }
        // A wrapper such as <details> would hide a fence that follows it with no blank line between.
        if (TAG_LINE.matcher(line).matches() && !line.contains("-->")) {
            return line.substring(0, span(line, " \t"));
        }
        return TIGHT_HEADING.matcher(line).replaceFirst("$1 ");
    }

    /** No line of JSON starts with a quote's marker, so the whole margin can go. */
    private static String code(List<String> lines, int first, int last) {
        return lines.subList(first - 1, Math.max(first - 1, last)).stream()
                .map(line -> line.substring(span(line, " \t>\u00a0")))
                .collect(Collectors.joining("\n"));
    }

    private static int span(String line, String characters) {
        int end = 0;
        while (end < line.length() && characters.indexOf(line.charAt(end)) >= 0) {
            end++;
        }
        return end;
    }

    private static int lineAt(int[] starts, int offset) {
        int found = Arrays.binarySearch(starts, offset);
        return found >= 0 ? found + 1 : -found - 1;
    }
}
