package a2g.sidecar.play.limits.price;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.action.ActionShape;
import a2g.sidecar.support.config.PriceDeclarations;
import a2g.sidecar.support.config.PriceFormula;
import a2g.sidecar.support.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Writes the control file's lines for actions whose price is not known, for the owner to check and add. */
public final class PriceLines {
    private static final int MAX_FIELDS = 8;
    private static final Pattern PLAIN =
            Pattern.compile("(?!(?i:yes|no|true|false|on|off|null)$)[A-Za-z][A-Za-z0-9_-]*");
    private static final Pattern COUNT = Pattern.compile("(?i).*(lines|count|multiplier|quantity|hands|spins|tickets)");

    /** No schema has this name, so a line that is added unread still costs the whole seat. */
    private static final String BLANK = "FILL_IN # a number, 0 if it is free, or a field of its offer";

    private PriceLines() {}

    /** What {@code check-spec} says of a game's prices, with no owner's declarations. */
    public static List<String> report(GameSpec spec) {
        List<String> lines = new ArrayList<>();
        List<Move> unknown = new ArrayList<>();
        Prices.of(PriceDeclarations.NONE, List.of()).bases(spec).forEachEntry((action, basis) -> {
            lines.add("price of " + key(action) + ": " + basis.stringValue());
            if (basis.stringValue().equals(Price.Basis.WHOLE_SEAT.label())) {
                unknown.add(Move.of(Json.object().put("action", action)));
            }
        });
        if (!unknown.isEmpty()) {
            lines.add("To declare these prices, check the lines below and add them to the control file:");
            lines.addAll(of(spec, unknown).lines().toList());
        }
        return lines;
    }

    static String of(GameSpec spec, List<Move> moves) {
        return moves.stream()
                .map(move -> "    " + key(move.name()) + ": " + guess(spec.shape(move.name()), move) + "\n")
                .collect(Collectors.joining("", "prices:\n  " + key(spec.gameType()) + ":\n", ""));
    }

    private static String guess(ActionShape shape, Move move) {
        Set<String> fields = new LinkedHashSet<>();
        for (ObjectNode parameters : List.of(shape.sample(), move.parameters())) {
            parameters.forEachEntry((name, value) -> {
                if (shape.hasParameter(name) && Numbers.in(value).any) {
                    fields.add(name);
                }
            });
        }
        // A guess that leaves a field out would be too low.
        if (fields.isEmpty()
                || fields.size() > MAX_FIELDS
                || !fields.stream().allMatch(name -> PLAIN.matcher(name).matches() && PriceFormula.isName(name))) {
            return BLANK;
        }
        List<String> counts = fields.stream().filter(COUNT.asMatchPredicate()).toList();
        List<String> terms = new ArrayList<>(fields);
        terms.removeAll(counts);
        if (terms.isEmpty()) {
            return BLANK;
        }
        int stake = Math.max(
                0,
                terms.indexOf(terms.stream()
                        .filter(Numbers.STAKES::contains)
                        .findFirst()
                        .orElse("")));
        counts.forEach(count -> terms.set(stake, terms.get(stake) + " * " + count));
        return String.join(" + ", terms) + " # a guess: check it against the game's rules";
    }

    /** A stranger's name as a YAML key on one line of ASCII. */
    private static String key(String name) {
        String clipped = name.substring(0, Math.min(name.length(), PriceDeclarations.MAX_NAME));
        return PLAIN.matcher(clipped).matches()
                ? clipped
                : Json.text(StringNode.valueOf(clipped)).replace("\u007f", "\\x7F");
    }
}
