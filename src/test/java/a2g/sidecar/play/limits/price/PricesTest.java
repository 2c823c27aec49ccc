package a2g.sidecar.play.limits.price;

import static a2g.sidecar.play.limits.price.Games.DICE;
import static a2g.sidecar.play.limits.price.Games.SEAT;
import static a2g.sidecar.play.limits.price.Games.UNDECLARED;
import static a2g.sidecar.play.limits.price.Games.declared;
import static a2g.sidecar.play.limits.price.Games.json;
import static a2g.sidecar.play.limits.price.Games.price;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.play.limits.price.Price.Basis;
import a2g.sidecar.record.history.ReleasedStakes;
import a2g.sidecar.support.config.ControlFile;
import a2g.sidecar.support.config.PriceFormula;
import a2g.sidecar.support.json.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class PricesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'play','amount':1,'bet':199                      | {}                                  | 200 stated
            'play','bets':[{'amount':30},{'wager':'21.5'}]   | {}                                  | 51.5 stated
            'play','bets':[{'amount':90},{'amount':-90}]     | {}                                  | 90 stated
            'play','amount':5,'bet':'red','sideBet':null     | {}                                  | 5 stated
            'play','amount':5                                | {'cost':8}                          | 8 stated
            'play','wager':5                                 | {'maxWager':9}                      | 5 stated
            'call'                                           | {'callAmount':4},{'cost':'7'}       | 7 offered
            'call','type':'call','amount':null               | {'callAmount':-4}                   | 0 offered
            'quit'                                           | {'type':'quit'}                     | 0 free
            'check','amount':null                            | {},{'type':'raise','maxAmount':900} | 0 free
            'check'                                          | {'fee':1}                           | 200 whole_seat
            'check','colour':'red'                           | {}                                  | 200 whole_seat
            'quit','chips':5000                              | {}                                  | 5000 whole_seat
            'play','chips':5                                 | {'maxChips':900}                    | 200 whole_seat
            'play','chips':5                                 | {'cost':900}                        | 900 whole_seat
            'play','amount':150,'sideBet':199,'lines':-300   | {}                                  | 349 whole_seat
            'play','bets':{'red':1}                          | {}                                  | 200 whole_seat
            'play','stake':'20 USDC'                         | {'maxStake':300}                    | 300 whole_seat
            'play','amount':1,'sideBet':'$99'                | {}                                  | 200 whole_seat
            'play','amount':'all','bet':1                    | {}                                  | 200 whole_seat
            'play','wager':1                                 | {}                                  | 200 whole_seat
            'call'                                           | {'toCall':250}                      | 250 whole_seat
            'call'                                           | {'callAmount':'lots'}               | 200 whole_seat
            'call'                                           | {'callAmount':4},{}                 | 200 whole_seat
            'call','colour':'red'                            | {'callAmount':4}                    | 200 whole_seat
            'allIn'                                          | {},{'type':'raise','maxAmount':400} | 400 whole_seat
            'All-In','amount':1                              | {},{'type':'raise','maxAmount':400} | 400 whole_seat
            """)
    void withNothingDeclared(String action, String offers, String price) {
        assertThat(price(UNDECLARED, DICE, "{'action':" + action + "}", offers)).isEqualTo(price);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            amount * lines + sideBet | 'amount':2.45,'lines':20,'sideBet':1 | {}                    | 50 declared
            0                        | 'numbers':[6,6]                      | {}                    | 0 declared
            0                        | 'numbers':[6,6]                      | {'cost':3}            | 3 declared
            chips + sideBet          | 'chips':'5'                          | {}                    | 5 declared
            chips + sideBet          | 'chips':5,'sideBet':-5               | {}                    | 5 declared
            bets                     | 'bets':{'red':4,'odd':[1,2]}         | {}                    | 7 declared
            lines * unit             | 'lines':3                            | {'unit':2},{'unit':5} | 15 declared
            chips                    | 'chips':3                            | {'chips':9}           | 3 declared
            toCall                   | 'colour':'red'                       | {'toCall':9}          | 9 declared
            unit                     | 'unit':0                             | {'unit':9}            | 9 declared
            lines * unit             | 'lines':3,'unit':0                   | {}                    | 200 whole_seat
            amount * lines           | 'amount':5                           | {}                    | 200 whole_seat
            amount * lines           | 'amount':5,'lines':-1                | {}                    | 200 whole_seat
            amount * lines           | 'amount':5,'lines':['top']           | {}                    | 200 whole_seat
            chips + sideBet          | 'chips':5,'sideBet':true             | {}                    | 200 whole_seat
            chips                    | 'chips':'all'                        | {}                    | 200 whole_seat
            amount + chipz           | 'amount':5                           | {}                    | 200 whole_seat
            pot                      | 'colour':'red'                       | {}                    | 200 whole_seat
            """)
    void asTheOwnerDeclares(String formula, String fields, String offers, String price) {
        Prices prices = declared("{dice: {play: " + formula + "}}", "play");
        assertThat(price(prices, DICE, "{'action':'play'," + fields + "}", offers))
                .isEqualTo(price);
    }

    @Test
    void anUnpricedActionIsNeverFreeAndOnlyARequiredAmountPricesIt() {
        Prices prices = declared("{}", "QUIT", "shove");
        GameSpec strict = Games.game("dice", "{'properties':{'action':{},'amount':{}},'required':['amount']}");

        assertThat(price(prices, DICE, "{'action':'quit'}", "{}")).isEqualTo("200 whole_seat");
        assertThat(price(prices, DICE, "{'action':'shove'}", "{'cost':9}")).isEqualTo("9 offered");
        assertThat(price(prices, DICE, "{'action':'shove','amount':1}", "{}")).isEqualTo("200 whole_seat");
        assertThat(price(prices, strict, "{'action':'shove','amount':1}", "{}")).isEqualTo("1 stated");
        assertThat(new Price("shove", BigDecimal.ZERO, Basis.WHOLE_SEAT).isFree())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            texas-holdem      | 'call'                                   | {'callAmount':4}  | 4 declared
            texas-holdem      | 'raise','amount':12                      | {'maxAmount':900} | 12 declared
            texas-holdem      | 'all_in'                                 | {'cost':77}       | 77 declared
            texas-holdem      | 'call'                                   | {}                | 200 whole_seat
            texas-holdem      | 'call'                                   | {'toCall':300}    | 300 whole_seat
            texas-holdem      | 'all_in','cost':1                        | {}                | 200 whole_seat
            texas-holdem      | 'all_in','amount':1                      | {}                | 200 whole_seat
            blackjack         | 'split'                                  | {'cost':10}       | 10 declared
            blackjack         | 'double_down'                            | {}                | 200 whole_seat
            blackjack         | 'insurance'                              | {}                | 200 whole_seat
            blackjack         | 'place_bet','amount':5,'bet':50          | {}                | 55 stated
            blackjack         | 'place_bet','amount':5,'sideBet':50      | {}                | 200 whole_seat
            european-roulette | 'place_bet','amount':5,'numbers':[17,18] | {}                | 5 declared
            european-roulette | 'place_bet','amount':5,'dozen':3         | {}                | 5 declared
            european-roulette | 'place_bet','amount':5,'betType':'red'   | {}                | 5 declared
            european-roulette | 'place_bet','numbers':[17]               | {}                | 200 whole_seat
            european-roulette | 'place_bet','chips':9,'numbers':[17]     | {}                | 200 whole_seat
            """)
    void aShippedPriceHoldsOnlyWhereTheActionBearsItOut(String gameType, String action, String offers, String price)
            throws IOException {
        for (GameSpec spec : List.of(Games.practice(gameType), Games.loose(gameType))) {
            assertThat(price(UNDECLARED, spec, "{'action':" + action + "}", offers))
                    .isEqualTo(price);
        }
    }

    @Test
    void theOwnersDeclarationComesBeforeAShippedOne() throws IOException {
        Prices prices = declared("{blackjack: {split: 25}}");
        assertThat(price(prices, Games.practice("blackjack"), "{'action':'split'}", "{'cost':10}"))
                .isEqualTo("25 declared");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            texas-holdem      | {'all_in':'declared','call':'declared','check':'free','fold':'free','raise':'declared'}
            european-roulette | {'no_bet':'free','place_bet':'declared'}
            blackjack         | {'double_down':'declared','hit':'free','insurance':'declared','place_bet':'declared','split':'declared','stand':'free'}
            """)
    void thePracticeGamesNeedNoDeclaration(String gameType, String bases) throws IOException {
        assertThat(UNDECLARED.bases(Games.practice(gameType))).isEqualTo(json(bases));
    }

    @Test
    void theBasesFollowTheSchemasAndTheDeclarations() throws IOException {
        GameSpec spec = Games.game("dice", """
                {'oneOf':[{'properties':{'action':{'enum':['quit','call']}}},
                {'properties':{'action':{'const':'list'},'bets':{'type':'array','items':{'properties':{'amount':{'type':'number'}}}}}},
                {'properties':{'action':{'enum':['play','spin','typo']},'chips':{'type':'number'}}}]}""");
        GameSpec renamed = Games.parse(Games.practice("texas-holdem").markdown().replace("texas-holdem", "omaha"));

        assertThat(declared("{dice: {spin: chips * unit, typo: chipz}}").bases(spec))
                .isEqualTo(json("{'call':'whole_seat','list':'stated','play':'whole_seat','quit':'free',"
                        + "'spin':'declared','typo':'whole_seat'}"));
        assertThat(UNDECLARED.bases(renamed))
                .isEqualTo(json("{'all_in':'offered','call':'offered','check':'free','fold':'free','raise':'stated'}"));
    }

    @Test
    void theLinesToAddAreMarkedAsAGuessOrLeftToFillIn() {
        GameSpec slots = Games.game(
                "slots",
                "{'properties':{'action':{},'side':{'type':'number'},'amount':{},'lines':{'type':'integer'}}}");
        GameSpec bare = Games.game("dice", "{'properties':{'action':{}}}");
        String blank = Prices.linesToAdd(bare, Json.object().put("action", "allIn"));

        assertThat(Prices.linesToAdd(slots, Json.object().put("action", "spin")))
                .isEqualTo(
                        "prices:\n  slots:\n    spin: side + amount * lines # a guess: check it against the game's rules\n");
        assertThat(blank).contains("allIn: FILL_IN #");
        assertThat(price(Prices.of(ControlFile.parse(blank).prices(), List.of()), bare, "{'action':'allIn'}", "{}"))
                .isEqualTo("200 whole_seat");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"off", "007", "a.b", "<<", "x: 0\npaused: true #", "\"'\\", "é\u2028\u0085\u007f\u001b😀", "*a"})
    void aStrangersNameStaysText(String name) {
        GameSpec spec = Games.game("dice", "{'properties':{'action':{},'chips':{}}}");
        String lines = Prices.linesToAdd(spec, Json.object().put("action", name));

        assertThat(lines).hasLineCount(3).matches("[ -~\n]*");
        assertThat(ControlFile.parse(lines).prices().of("dice")).isEqualTo(Map.of(name, PriceFormula.parse("chips")));
        assertThat(ControlFile.parse(Prices.linesToAdd(spec, Json.object().put("action", name.repeat(5000))))
                        .prices()
                        .of("dice"))
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1e400", "1e-400", "'9e999'", "'1e-999'"})
    void anyPriceCanBeStoredAndReadBack(String number) throws Exception {
        Prices prices = declared("{dice: {play: " + "amount * ".repeat(30) + "amount + amount}}");
        ObjectNode action = (ObjectNode) json("{'action':'play','amount':" + number + "}");
        BigDecimal amount =
                prices.price(DICE, action, List.of(), Json.array(), SEAT).amount();

        assertThat(amount).isPositive();
        assertThat(Json.parse(Json.bytes(Json.array().add(amount))).get(0).decimalValue())
                .isEqualByComparingTo(amount);
    }

    @Test
    void theFirstReleasesHistoryKeepsItsStakes() {
        List<JsonNode> offers = List.of(json("{'cost':3}"));

        assertThat(ReleasedStakes.of(json("{'amount':4,'bet':500,'bets':[{'bet':1,'wager':'2'}]}"), offers))
                .isEqualByComparingTo("6");
        assertThat(ReleasedStakes.of(json("{'chips':9}"), offers)).isEqualByComparingTo("3");
        assertThat(ReleasedStakes.of(json("{'amount':'all'}"), offers)).isZero();
    }

    @Test
    void aNumberIsFoundAtAnyDepthAndInText() {
        assertThat(Prices.hasNumber(json("{'a':[{'b':0}]}"))).isTrue();
        assertThat(Prices.hasNumber(json("{'a':'100 USDC'}"))).isTrue();
        assertThat(Prices.hasNumber(json("{'seat1':'north 2','amount':'all','b':[true,null]}")))
                .isFalse();
    }

    @Test
    void noUndeclaredPriceIsBelowItsNumbersOrItsOfferAndOnlyKnownStakesEscapeTheWholeSeat() {
        Random random = new Random(20);
        List<String> names = List.of("quit", "check", "call", "raise", "all_in", "play");
        List<String> fields = List.of("amount", "bet", "stake", "wager", "chips", "sideBet", "cost");
        GameSpec published = Games.loose("texas-holdem");
        Set<Basis> seen = EnumSet.noneOf(Basis.class);
        for (int i = 0; i < 20_000; i++) {
            ObjectNode action = Json.object().put("action", names.get(random.nextInt(names.size())));
            long sum = 0;
            boolean anyOther = false;
            for (String field : fields) {
                if (random.nextInt(6) == 0) {
                    int number = random.nextInt(400) - 100;
                    switch (random.nextInt(4)) {
                        case 0 -> action.put(field, Integer.toString(number));
                        case 1 -> action.withArrayProperty("bets").addObject().put(field, number);
                        default -> action.put(field, number);
                    }
                    sum += Math.max(0, number);
                    anyOther |= fields.indexOf(field) > 3;
                }
            }
            int cost = random.nextBoolean() ? 0 : random.nextInt(300);
            JsonNode offer = cost == 0 ? Json.object() : Json.object().put(i % 2 == 0 ? "cost" : "callAmount", cost);
            Price general =
                    UNDECLARED.price(DICE, action, List.of(offer), Json.array().add(offer), SEAT);
            Price shipped = UNDECLARED.price(
                    published, action, List.of(offer), Json.array().add(offer), SEAT);

            assertThat(general.amount())
                    .as("%s at %s", action, offer)
                    .isGreaterThanOrEqualTo(BigDecimal.valueOf(Math.max(Math.max(sum, cost), anyOther ? 200 : 0)))
                    .isEqualByComparingTo(shipped.amount());
            seen.add(general.basis());
            seen.add(shipped.basis());
        }
        assertThat(seen).containsExactly(Basis.values());
    }
}
