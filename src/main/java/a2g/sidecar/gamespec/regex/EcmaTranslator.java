package a2g.sidecar.gamespec.regex;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites an ECMA-262 pattern, read by code points as under the {@code u} flag, for the JDK's engine or for RE2J.
 * Stray braces and escaped punctuation stand for themselves, as they do without that flag.
 */
final class EcmaTranslator {
    private static final int MAX_LENGTH = 2000;
    private static final int MAX_NESTING = 50;

    /** The JDK looks behind only by a bounded length. No string in a message is longer. */
    private static final int MAX_LOOKBEHIND = 65_536;

    /** Matches nothing, but lets {@link EcmaPattern} count a step. */
    private static final String STEP = "(?=)";

    private static final Pattern QUANTIFIER = Pattern.compile("(?:[*+?]|\\{(\\d++)(,(\\d++)?)?})(\\??)");
    private static final Pattern OPENING =
            Pattern.compile("\\((?:\\?(?:(:|<?[=!])|<([\\p{L}_$][\\p{L}\\p{N}_$]*+)>)|(?!\\?))");
    private static final Pattern BACKREFERENCE = Pattern.compile("\\\\(?:([1-9]\\d{0,3})|k<([^>]++)>)");
    private static final Pattern PROPERTY = Pattern.compile("\\\\([pP])\\{([\\w=]++)}");
    private static final Pattern CODE = Pattern.compile(
            "x(\\p{XDigit}{2})|u\\{(\\p{XDigit}{1,6})}|u([dD][89abAB]\\p{XDigit}{2})\\\\u([dD][c-fC-F]\\p{XDigit}{2})|u(\\p{XDigit}{4})");

    private final String source;
    private final boolean forRe2;
    private final boolean hasBackreference;
    private final StringBuilder out = new StringBuilder();
    private final Map<String, Integer> groups = new HashMap<>();
    private final Set<String> closedGroups = new HashSet<>();
    private final Set<String> referenced = new HashSet<>();
    private int groupCount;
    private int at;
    private int lookbehinds;
    private boolean looksBehind;
    private boolean isRegular = true;
    private long size;

    EcmaTranslator(String source, boolean forRe2) {
        this.source = source;
        this.forRe2 = forRe2;
        this.hasBackreference =
                source.length() <= MAX_LENGTH && BACKREFERENCE.matcher(source).find();
    }

    String translate() {
        if (source.length() > MAX_LENGTH) {
            throw fault("it is longer than " + MAX_LENGTH + " characters");
        }
        size = alternatives(0);
        if (at < source.length()) {
            throw fault("a ) closes no group");
        }
        if (!groups.keySet().containsAll(referenced)) {
            throw fault("a backreference names no group");
        }
        // The JDK looks behind by code points only in a pattern that itself holds one beyond 16 bits.
        return looksBehind ? out + Character.toString(0x10000) + "{0}" : out.toString();
    }

    /** Whether it is free of lookaround and backreferences. */
    boolean isRegular() {
        return isRegular;
    }

    /** About how many instructions it has once its counted repeats are unrolled. */
    long size() {
        return size;
    }

    private long alternatives(int depth) {
        if (depth > MAX_NESTING) {
            throw fault("its groups are nested deeper than " + MAX_NESTING);
        }
        String step = forRe2 ? "" : STEP;
        out.append(depth > 0 ? step : "");
        long total = 1;
        while (at < source.length() && source.charAt(at) != ')') {
            if (take("|")) {
                out.append('|').append(step);
                total++;
            } else {
                total += anchor() ? 1 : quantified(atom(depth));
            }
        }
        return total;
    }

    private boolean anchor() {
        if (take("^")) {
            out.append("\\A");
        } else if (take("$")) {
            out.append("\\z");
        } else if (take("\\b") || take("\\B")) {
            // The JDK's own \b knows letters beyond ASCII.
            String boundary =
                    source.charAt(at - 1) == 'b' ? "(?:(?<=#)(?!#)|(?<!#)(?=#))" : "(?:(?<=#)(?=#)|(?<!#)(?!#))";
            out.append(
                    forRe2 ? source.substring(at - 2, at) : boundary.replace("#", "[" + CharacterClasses.WORD + "]"));
        } else {
            return false;
        }
        return true;
    }

    private long atom(int depth) {
        if (take(QUANTIFIER) != null) {
            throw fault("a quantifier has nothing to repeat");
        }
        if (source.charAt(at) == '(') {
            return group(depth);
        }
        Matcher reference = take(BACKREFERENCE);
        if (reference != null) {
            backreference(reference.group(1) != null ? reference.group(1) : reference.group(2));
        } else if (take("[")) {
            characterClass();
        } else if (take(".")) {
            out.append(CharacterClasses.DOT);
        } else {
            String set = set();
            out.append(set != null ? "[" + set + "]" : CharacterClasses.literal(character()));
        }
        return 1;
    }

    private long quantified(long atomSize) {
        Matcher quantifier = take(QUANTIFIER);
        if (quantifier == null) {
            return atomSize;
        }
        char sign = quantifier.group().charAt(0);
        long least = sign == '{' ? count(quantifier.group(1)) : sign == '+' ? 1 : 0;
        long most = sign == '?'
                ? 1
                : sign == '{' && quantifier.group(2) == null
                        ? least
                        : quantifier.group(3) != null ? count(quantifier.group(3)) : -1;
        if (most >= 0 && most < least) {
            throw fault("a repeat's bounds are out of order");
        }
        if (most < 0 && lookbehinds > 0) {
            most = Math.max(least, MAX_LOOKBEHIND);
        }
        out.append('{')
                .append(least)
                .append(',')
                .append(most < 0 ? "" : Long.toString(most))
                .append('}')
                .append(quantifier.group(4));
        return Math.min(
                Integer.MAX_VALUE, Math.min(Integer.MAX_VALUE, atomSize + 1) * Math.max(1, Math.max(least, most)));
    }

    private static long count(String digits) {
        return new BigInteger(digits).min(BigInteger.valueOf(1_000_000)).longValue();
    }

    private long group(int depth) {
        Matcher opening = take(OPENING);
        if (opening == null) {
            throw fault("flags and other (? groups are not supported");
        }
        String kind = opening.group(1);
        boolean isBehind = kind != null && kind.startsWith("<");
        isRegular &= kind == null || kind.equals(":");
        looksBehind |= isBehind;
        lookbehinds += isBehind ? 1 : 0;
        int number = kind == null ? ++groupCount : 0;
        List<String> names = kind != null
                ? List.of()
                : Stream.of(Integer.toString(number), opening.group(2))
                        .filter(Objects::nonNull)
                        .toList();
        names.forEach(name -> groups.put(name, number));
        boolean captures = kind == null && hasBackreference && !forRe2;
        out.append(captures ? "(?<g" + number + ">(?:" : "(?" + (kind == null ? ":" : kind));
        long inner = alternatives(depth + 1);
        if (!take(")")) {
            throw fault("a ( is never closed");
        }
        out.append(captures ? ")(?<set" + number + ">))" : ")");
        lookbehinds -= isBehind ? 1 : 0;
        closedGroups.addAll(names);
        return inner;
    }

    /** In ECMA-262 a reference to a group that has matched nothing yet matches the empty string; in Java it fails. */
    private void backreference(String name) {
        isRegular = false;
        referenced.add(name);
        out.append(
                closedGroups.contains(name)
                        ? "(?:(?=)\\k<g#>|(?!\\k<set#>))".replace("#", String.valueOf(groups.get(name)))
                        : "(?:" + STEP + ")");
    }

    private void characterClass() {
        boolean negated = take("^");
        StringBuilder members = new StringBuilder();
        while (!take("]")) {
            String set = set();
            if (set != null) {
                members.append(set);
                continue;
            }
            int first = character();
            if (source.startsWith("-]", at) || !take("-")) {
                members.append(CharacterClasses.literal(first));
                continue;
            }
            set = set();
            int last = set == null ? character() : first;
            if (last < first) {
                throw fault("a range's ends are out of order");
            }
            members.append(CharacterClasses.range(first, last))
                    .append(set == null ? "" : CharacterClasses.literal('-') + set);
        }
        boolean isEmpty = members.isEmpty();
        out.append(negated != isEmpty ? "[^" : "[")
                .append(isEmpty ? CharacterClasses.ALL : members)
                .append(']');
    }

    /** Takes an escape that stands for many characters, if one is next. */
    private @Nullable String set() {
        Matcher property = take(PROPERTY);
        if (property != null) {
            return CharacterClasses.property(
                    property.group(2), property.group(1).equals("P"), forRe2);
        }
        String set = source.startsWith("\\", at) && at + 1 < source.length()
                ? CharacterClasses.shorthand(source.charAt(at + 1))
                : null;
        at += set == null ? 0 : 2;
        return set;
    }

    private int character() {
        int first = next();
        if (first != '\\') {
            return first;
        }
        Matcher code = take(CODE);
        if (code != null) {
            int[] units = IntStream.rangeClosed(1, code.groupCount())
                    .mapToObj(code::group)
                    .filter(Objects::nonNull)
                    .mapToInt(hex -> Integer.parseInt(hex, 16))
                    .toArray();
            return units.length == 2 ? Character.toCodePoint((char) units[0], (char) units[1]) : units[0];
        }
        int escaped = next();
        int control = "0btnvfr".indexOf(escaped);
        if (control >= 0) {
            return "\0\b\t\n\013\f\r".charAt(control);
        }
        if (escaped == 'c') {
            return next() % 32;
        }
        if (escaped < 128 && Character.isLetterOrDigit(escaped)) {
            throw fault("\\" + (char) escaped + " is no escape here");
        }
        return escaped;
    }

    private int next() {
        if (at == source.length()) {
            throw fault("it ends inside an escape or a [ class");
        }
        int character = source.codePointAt(at);
        at += Character.charCount(character);
        return character;
    }

    private boolean take(String text) {
        boolean isNext = source.startsWith(text, at);
        at += isNext ? text.length() : 0;
        return isNext;
    }

    private @Nullable Matcher take(Pattern token) {
        Matcher matcher = token.matcher(source).region(at, source.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher;
    }

    private PatternSyntaxException fault(String cause) {
        return new PatternSyntaxException(cause, source, at);
    }
}
