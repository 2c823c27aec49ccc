package a2g.sidecar.support.config;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A declared price: a sum of products of numbers and names, such as {@code amount * lines + jackpot}. */
public record PriceFormula(List<Term> terms) {
    public static final int MAX_FACTORS = 32;

    private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_.-]{0,63}");
    /** YAML reads a number with a leading zero as octal, so that is no number here. */
    private static final Pattern NUMBER = Pattern.compile("(0|[1-9]\\d{0,29})(\\.\\d{1,30})?|\\.\\d{1,30}");

    /** One product. {@code isProduct} is false for a lone name or number. */
    public record Term(BigDecimal coefficient, List<String> names, boolean isProduct) {}

    public static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    /** Null where the text is no such sum, or has more than {@link #MAX_FACTORS} numbers and names. */
    public static @Nullable PriceFormula parse(String text) {
        if (text.split("[+*]", -1).length > MAX_FACTORS) {
            return null;
        }
        List<Term> terms = new ArrayList<>();
        for (String term : text.split("\\+", -1)) {
            BigDecimal coefficient = BigDecimal.ONE;
            List<String> names = new ArrayList<>();
            String[] factors = term.split("\\*", -1);
            for (String written : factors) {
                String factor = written.replaceAll("\\h", " ").strip();
                if (NUMBER.matcher(factor).matches()) {
                    coefficient = coefficient.multiply(new BigDecimal(factor));
                } else if (isName(factor)) {
                    names.add(factor);
                } else {
                    return null;
                }
            }
            terms.add(new Term(coefficient, List.copyOf(names), factors.length > 1));
        }
        return new PriceFormula(List.copyOf(terms));
    }

    public List<String> names() {
        return terms.stream().flatMap(term -> term.names.stream()).distinct().toList();
    }
}
