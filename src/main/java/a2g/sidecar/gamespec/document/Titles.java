package a2g.sidecar.gamespec.document;

import a2g.sidecar.support.json.Text;
import java.text.Normalizer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a heading for its words alone: numbering, case, markup and punctuation do not matter. */
public final class Titles {
    private static final Pattern MARKUP =
            Pattern.compile("<(?!\\p{L}++ [\\p{L} ]++>)[^<>]*+>|(?<=])\\([^()]*+\\)|\\{[#:][^{}]*+}|[<>*`~\\[\\]\\\\]");
    private static final Pattern ENTITY_OR_EMOJI = Pattern.compile("&#?\\w++;|(?<!\\w):[a-z0-9_+-]++:|\\u2139");
    private static final Pattern NUMBERING =
            Pattern.compile("(?i)^\\P{L}*+(?:(?:section|part|chapter|appendix|step)\\b\\P{L}*+)?"
                    + "(?:(?:[ivx]++|[a-z](?=[.):\\d]|\\s++\\p{Pd}))(?![\\p{L}_])\\P{L}*+(?=\\p{L}))?");
    private static final Pattern REMARK = Pattern.compile("\\([^()]*+\\)");
    private static final Pattern NOT_ALPHANUMERIC = Pattern.compile("[^\\p{L}\\p{N}]++");
    private static final Pattern SEPARATOR = Pattern.compile("(?i)[,/|&:]|\\s(?:and|or|\\p{Pd})\\s");
    private static final Pattern QUALIFIER = Pattern.compile(":|\\s\\p{Pd}\\s");
    private static final Pattern ONLY_BRACKETED = Pattern.compile("^([^\\p{L}<]*+)<(\\p{L}++)>(?=\\P{L}*+$)");
    private static final Pattern FILLER = Pattern.compile("(?i)\\b(?:the|for|json|actions?|schemas?|payload)\\b");

    private Titles() {}

    /** The title as a reader sees it, less its numbering. */
    public static String plain(String heading) {
        String bare = ONLY_BRACKETED.matcher(heading).replaceFirst("$1$2");
        String text =
                MARKUP.matcher(ENTITY_OR_EMOJI.matcher(bare).replaceAll(" ")).replaceAll("");
        return NUMBERING
                .matcher(Normalizer.normalize(text, Normalizer.Form.NFKC))
                .replaceFirst("")
                .strip();
    }

    /** The same for {@code Double Down}, {@code double_down} and {@code doubleDown}. */
    public static String key(String text) {
        return NOT_ALPHANUMERIC.matcher(text).replaceAll("").toLowerCase(Locale.ROOT);
    }

    /** Whether the title names the action and then one form of it, as {@code place_bet: red} does. */
    public static boolean isVariantOf(String title, String actionKey) {
        List<String> parts = QUALIFIER
                .splitAsStream(plainStart(title))
                .map(Titles::keyWithoutFiller)
                .filter(part -> !part.isEmpty())
                .toList();
        return parts.size() > 1 && parts.get(0).equals(actionKey);
    }

    /** The keys of the actions that a title may name, as {@code Fold / Check} and {@code The raise action} do. */
    public static Set<String> actionKeys(String title) {
        String text = REMARK.matcher(plainStart(title)).replaceAll("");
        Set<String> keys = new LinkedHashSet<>();
        Stream.concat(Stream.of(text), SEPARATOR.splitAsStream(text))
                .map(Titles::keyWithoutFiller)
                .forEach(keys::add);
        // As in RaiseAction.
        List.copyOf(keys).forEach(key -> keys.add(key.replaceFirst("(action)?(schema)?$", "")));
        keys.remove("");
        return keys;
    }

    private static String plainStart(String title) {
        return plain(Text.oneLine(title, 300));
    }

    private static String keyWithoutFiller(String text) {
        return key(FILLER.matcher(text).replaceAll(""));
    }
}
