package a2g.sidecar.gamespec.document;

import com.vladsch.flexmark.ast.FencedCodeBlock;
import com.vladsch.flexmark.ast.IndentedCodeBlock;
import com.vladsch.flexmark.ast.Paragraph;
import com.vladsch.flexmark.parser.InlineParserExtensionFactory;
import com.vladsch.flexmark.parser.Parser;
import com.vladsch.flexmark.parser.block.ParserState;
import com.vladsch.flexmark.parser.delimiter.DelimiterProcessor;
import com.vladsch.flexmark.parser.internal.InlineParserImpl;
import com.vladsch.flexmark.parser.internal.LinkRefProcessorData;
import com.vladsch.flexmark.util.ast.Document;
import com.vladsch.flexmark.util.ast.Node;
import com.vladsch.flexmark.util.data.DataHolder;
import com.vladsch.flexmark.util.sequence.BasedSequence;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A document's headings and code blocks. flexmark is shown a copy with short lines, short paragraphs and shallow
 * nesting, and parses no inline markup, since it can take quadratic time otherwise. Text is taken from the original.
 */
public record Outline(List<Heading> headings, List<CodeBlock> blocks) {
    private static final int MAX_LINE = 300;
    private static final int MAX_MARGIN = 48;
    private static final int MAX_PARAGRAPH = 300;
    private static final String MARGIN = " \t>*+-.)0123456789";
    private static final Pattern HTML_HEADING = Pattern.compile("(?i)\\s*+<h([1-6])\\b[^>]*+>(.*)</h\\1>\\s*");
    private static final Pattern TAG_LINE =
            Pattern.compile("\\s*+</?(?:[A-Za-z].*>\\s*|(?:details|summary|div|section|p)\\b.*)");
    /** Prose that is indented inside a tag looks like an indented block. */
    private static final Pattern MAY_BE_JSON = Pattern.compile("[\\s>\\u00a0]*+(?:[{\\[/`~]|true|false)");

    private static final Pattern TIGHT_HEADING = Pattern.compile("^( {0,3}#{2,6}+)\\h?");
    private static final Parser PARSER =
            Parser.builder().customInlineParserFactory(NoInlines::new).build();

    /** Lines count from 1; {@code lastLine} differs from {@code line} for an underlined heading. */
    record Heading(int line, int lastLine, int level, String text) {}

    /** {@code line} is that of the first line of {@code text}. */
    public record CodeBlock(int line, String language, String text) {}

    public static Outline of(List<String> lines, int bodyStart) {
        List<String> plain = SiteMarkup.removed(lines, bodyStart);
        StringBuilder copy = new StringBuilder();
        int[] starts = new int[lines.size()];
        int run = 0;
        for (int i = 0; i < lines.size(); i++) {
            String line = i < bodyStart ? "" : simplified(plain.get(i));
            run = span(line, " \t") == line.length() ? 0 : run + 1;
            if (run > MAX_PARAGRAPH + (span(line, " -=") == line.length() ? 1 : 0)) {
                copy.append('\n');
                run = 0;
            }
            starts[i] = copy.length();
            copy.append(line).append('\n');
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
            } else if (node instanceof IndentedCodeBlock
                    && MAY_BE_JSON
                            .matcher(lines.get(first - 1).replaceFirst("^\\s*+(?:[-*+]|\\d++[.)])", ""))
                            .lookingAt()) {
                outline.blocks.add(indented(lines, first, last));
            }
        }
        return outline;
    }

    /** The list and quote markers that open a line. Each becomes a block, which costs flexmark a kilobyte or so. */
    public static int markers(String line) {
        int count = 0;
        for (int i = Math.min(MAX_MARGIN, span(line, MARGIN)) - 1; i >= 0; i--) {
            boolean endsWord = i + 1 == line.length() || Character.isWhitespace(line.charAt(i + 1));
            count += line.charAt(i) == '>' || (endsWord && "*+-.)".indexOf(line.charAt(i)) >= 0) ? 1 : 0;
        }
        return count;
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
        String bare = line.strip();
        boolean isRule = span(bare, "-") == bare.length();
        if (span(line, MARGIN) > MAX_MARGIN && !isRule) {
            return line.substring(0, Math.min(MAX_MARGIN, span(line, " \t>"))) + "x";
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

    /** Titles are cleaned by {@link Titles}, and other prose is passed on as it is. */
    private static final class NoInlines extends InlineParserImpl {
        NoInlines(
                DataHolder options,
                BitSet special,
                BitSet delimiters,
                Map<Character, DelimiterProcessor> processors,
                LinkRefProcessorData links,
                List<InlineParserExtensionFactory> extensions) {
            super(options, special, delimiters, processors, links, extensions);
        }

        @Override
        public void parse(BasedSequence content, Node block) {}

        @Override
        public int preProcessBlock(Paragraph paragraph, ParserState state) {
            return 0;
        }
    }
}
