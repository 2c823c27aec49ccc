package a2g.sidecar.gamespec.regex;

import a2g.sidecar.gamespec.budget.Budget;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An ECMA-262 pattern that cannot stall its caller. The JDK's engine is the faster on honest input, so it goes first,
 * with its steps counted. If it starts to backtrack wildly, RE2J takes over, in linear time. RE2J has no lookaround and
 * no backreference, so a pattern with one has only the first engine and what is left of the budget.
 */
public final class EcmaPattern {
    /** RE2J unrolls counted repeats, so its programs' total size for one section is limited. */
    public static final int PROGRAM_ALLOWANCE = 100_000;

    private static final int MAX_PROGRAM = 5000;
    private static final int READS_FOR_A_CHARACTER = 16;
    private static final int LONGEST_REMEMBERED = 80;

    /** Texts that matched lately: a table's players have the same addresses turn after turn. A race only costs a search. */
    private final String[] matched = new String[64];

    private final Pattern backtracking;
    private final com.google.re2j.@Nullable Pattern linear;
    private final int programSize;
    private final int stepsForARead;

    /** @throws PatternSyntaxException if the source is no ECMA-262 pattern, or is beyond our limits */
    public EcmaPattern(String source, int allowance) {
        this.backtracking = Pattern.compile(new EcmaTranslator(source, false).translate());
        EcmaTranslator translator = new EcmaTranslator(source, true);
        String translated = translator.translate();
        boolean fits = translator.isRegular() && translator.size() <= Math.min(allowance, MAX_PROGRAM);
        this.linear = fits ? compileLinear(translated) : null;
        this.programSize = fits ? (int) translator.size() : 0;
        this.stepsForARead = 1 + backtracking.pattern().length() / 64;
    }

    public int programSize() {
        return programSize;
    }

    public boolean isFoundIn(String text, Budget budget) {
        if (text.length() > LONGEST_REMEMBERED) {
            return search(text, budget);
        }
        // Addresses that differ in a few digits would share the low bits.
        int slot = ((text.hashCode() * 0x9E3779B9) >>> 16) & (matched.length - 1);
        if (text.equals(matched[slot])) {
            budget.spend(8 + text.length());
            return true;
        }
        boolean found = search(text, budget);
        if (found) {
            matched[slot] = text;
        }
        return found;
    }

    private boolean search(String text, Budget budget) {
        long allowed = budget.left() / stepsForARead;
        if (linear != null) {
            allowed = Math.min(allowed / 4, READS_FOR_A_CHARACTER * (text.length() + 16L));
        }
        CountedText counted = new CountedText(text, allowed);
        try {
            boolean found =
                    backtracking.matcher(counted).useTransparentBounds(true).find();
            budget.spend(8 + text.length() + (allowed - counted.left) * stepsForARead);
            return found;
        } catch (Budget.Spent | StackOverflowError e) {
            if (linear == null) {
                throw new Budget.Spent();
            }
            budget.spend(1000 + allowed * stepsForARead + programSize * (text.length() + 1L));
            return linear.matcher(text).find();
        }
    }

    private static com.google.re2j.@Nullable Pattern compileLinear(String translated) {
        try {
            return com.google.re2j.Pattern.compile(translated);
        } catch (com.google.re2j.PatternSyntaxException e) {
            // Such as a repeat above 1000, or a Unicode property that only the JDK knows.
            return null;
        }
    }

    /** Counts reads. Under transparent bounds a lookahead asks for the length, so steps that read nothing count too. */
    private static final class CountedText implements CharSequence {
        private final String text;
        private long left;

        CountedText(String text, long allowed) {
            this.text = text;
            this.left = allowed;
        }

        @Override
        public int length() {
            count();
            return text.length();
        }

        @Override
        public char charAt(int index) {
            count();
            return text.charAt(index);
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }

        private void count() {
            if (--left < 0) {
                throw new Budget.Spent();
            }
        }
    }
}
