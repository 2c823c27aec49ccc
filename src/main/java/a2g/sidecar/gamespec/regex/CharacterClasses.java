package a2g.sidecar.gamespec.regex;

import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** ECMA-262's classes of characters, spelt out so that the JDK and RE2J both read them alike inside brackets. */
final class CharacterClasses {
    static final String ALL = range(0, Character.MAX_CODE_POINT);
    static final String WORD = "0-9A-Z_a-z";
    static final String DOT = "[^\\n\\r\\x{2028}\\x{2029}]";

    private static final int[] DIGITS = {'0', '9'};
    private static final int[] WORDS = {'0', '9', 'A', 'Z', '_', '_', 'a', 'z'};
    private static final int[] SPACES = {
        9, 13, 32, 32, 0xA0, 0xA0, 0x1680, 0x1680, 0x2000, 0x200A, 0x2028, 0x2029, 0x202F, 0x202F, 0x205F, 0x205F,
        0x3000, 0x3000, 0xFEFF, 0xFEFF
    };
    private static final Map<String, String> CATEGORIES = Pattern.compile(" ")
            .splitAsStream("Letter=L Cased_Letter=LC Uppercase_Letter=Lu Lowercase_Letter=Ll Titlecase_Letter=Lt"
                    + " Modifier_Letter=Lm Other_Letter=Lo Mark=M Combining_Mark=M Nonspacing_Mark=Mn Spacing_Mark=Mc"
                    + " Enclosing_Mark=Me Number=N Decimal_Number=Nd digit=Nd Letter_Number=Nl Other_Number=No"
                    + " Punctuation=P punct=P Connector_Punctuation=Pc Dash_Punctuation=Pd Open_Punctuation=Ps"
                    + " Close_Punctuation=Pe Initial_Punctuation=Pi Final_Punctuation=Pf Other_Punctuation=Po Symbol=S"
                    + " Math_Symbol=Sm Currency_Symbol=Sc Modifier_Symbol=Sk Other_Symbol=So Separator=Z"
                    + " Space_Separator=Zs Line_Separator=Zl Paragraph_Separator=Zp Other=C Control=Cc cntrl=Cc"
                    + " Format=Cf Surrogate=Cs Private_Use=Co Unassigned=Cn")
            .map(pair -> pair.split("=", -1))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));

    private CharacterClasses() {}

    static String literal(int character) {
        boolean isPlain = character < 128 && Character.isLetterOrDigit(character);
        return isPlain ? Character.toString(character) : "\\x{" + Integer.toHexString(character) + "}";
    }

    static String range(int first, int last) {
        return first == last ? literal(first) : literal(first) + "-" + literal(last);
    }

    /** For d, w, s and their capitals; else null. */
    static @Nullable String shorthand(int letter) {
        return switch (letter) {
            case 'd', 'D' -> ranges(DIGITS, letter == 'D');
            case 'w', 'W' -> ranges(WORDS, letter == 'W');
            case 's', 'S' -> ranges(SPACES, letter == 'S');
            default -> null;
        };
    }

    /** A Unicode property. An unknown one is left for the engine to refuse. */
    static String property(String name, boolean negated, boolean forRe2) {
        String value = name.substring(name.indexOf('=') + 1);
        String category = CATEGORIES.getOrDefault(value, value);
        String prefix = negated ? "\\P{" : "\\p{";
        if (name.startsWith("sc") || name.startsWith("Script")) {
            return prefix + (forRe2 ? "" : "sc=") + value + "}";
        }
        if (CATEGORIES.containsValue(category)) {
            return prefix + category + "}";
        }
        return switch (name) {
            case "Any" -> negated ? "\\P{all}" : ALL;
            case "ASCII" -> ranges(new int[] {0, 127}, negated);
            case "ASCII_Hex_Digit", "AHex" -> ranges(new int[] {'0', '9', 'A', 'F', 'a', 'f'}, negated);
            default -> prefix + "Is" + name + "}";
        };
    }

    private static String ranges(int[] bounds, boolean negated) {
        StringBuilder text = new StringBuilder();
        int next = 0;
        for (int i = 0; i < bounds.length; i += 2) {
            if (!negated) {
                text.append(range(bounds[i], bounds[i + 1]));
            } else if (bounds[i] > next) {
                text.append(range(next, bounds[i] - 1));
            }
            next = bounds[i + 1] + 1;
        }
        return negated ? text + range(next, Character.MAX_CODE_POINT) : text.toString();
    }
}
