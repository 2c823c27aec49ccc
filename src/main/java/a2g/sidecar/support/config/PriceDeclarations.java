package a2g.sidecar.support.config;

import a2g.sidecar.support.json.Text;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/** The control file's {@code prices}, by game type and action. The names are the server's, in their exact spelling. */
public record PriceDeclarations(Map<String, Map<String, PriceFormula>> byGame) {
    public static final PriceDeclarations NONE = new PriceDeclarations(Map.of());
    public static final int MAX_NAME = 128;

    static final int MAX_PRICES = 1000;

    public Map<String, PriceFormula> of(String gameType) {
        return byGame.getOrDefault(gameType, Map.of());
    }

    /** Reads YAML's own tree, since Spring would split a name at its dots and YAML would make "off" a boolean. */
    static PriceDeclarations read(Node prices) {
        Map<String, Map<String, PriceFormula>> byGame = new HashMap<>();
        int count = 0;
        for (Map.Entry<String, Node> game : entries(prices, "prices", "games", "prices: {dice: {reroll: 0}}")
                .entrySet()) {
            String where = "prices of " + shown(game.getKey());
            Map<String, PriceFormula> byAction = new HashMap<>();
            entries(game.getValue(), where, "actions", "spin: amount * lines")
                    .forEach((action, price) -> byAction.put(action, formula(game.getKey(), action, price)));
            count += byAction.size();
            if (count > MAX_PRICES) {
                throw ControlFile.broken("it declares more than " + MAX_PRICES + " prices. Remove some.");
            }
            byGame.put(game.getKey(), Map.copyOf(byAction));
        }
        return new PriceDeclarations(Map.copyOf(byGame));
    }

    private static Map<String, Node> entries(Node node, String where, String what, String example) {
        if (!(node instanceof MappingNode mapping)) {
            throw ControlFile.broken(
                    "%s must list %s by name, such as \"%s\". Write {} for none.".formatted(where, what, example));
        }
        Map<String, Node> entries = new LinkedHashMap<>();
        for (NodeTuple entry : mapping.getValue()) {
            String name = entry.getKeyNode() instanceof ScalarNode key ? key.getValue() : "";
            if (name.isEmpty() || name.length() > MAX_NAME) {
                throw ControlFile.broken("%s must name its %s in 1 to %d characters. Correct line %d."
                        .formatted(
                                where,
                                what,
                                MAX_NAME,
                                entry.getKeyNode().getStartMark().getLine() + 1));
            }
            if (entries.put(name, entry.getValueNode()) != null) {
                throw ControlFile.broken("%s has %s twice. Keep one.".formatted(where, shown(name)));
            }
        }
        return entries;
    }

    private static PriceFormula formula(String game, String action, Node price) {
        String where = "the price of %s in %s".formatted(shown(action), shown(game));
        if (price.getTag().equals(Tag.NULL)) {
            throw ControlFile.broken(where + " has no value. Write 0 if the action is free.");
        }
        PriceFormula formula =
                price instanceof ScalarNode text && !price.getTag().equals(Tag.BOOL)
                        ? PriceFormula.parse(text.getValue())
                        : null;
        if (formula == null) {
            throw ControlFile.broken(("%s must be up to %d field names and plain numbers, joined by + and *."
                            + " Write it like \"2.5 * lines + sideBet\", with no minus, bracket, unit or leading zero.")
                    .formatted(where, PriceFormula.MAX_FACTORS));
        }
        return formula;
    }

    private static String shown(String name) {
        return "'" + Text.oneLine(name, 60) + "'";
    }
}
