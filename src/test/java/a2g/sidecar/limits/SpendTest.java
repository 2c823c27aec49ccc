package a2g.sidecar.limits;

import static a2g.sidecar.testing.Jsons.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpendTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'amount':4.01}                            | {}                 | 4.01 | STATED
            {'amount':' 5 '}                           | {}                 | 5    | STATED
            {'bet':'1e2'}                              | {}                 | 100  | STATED
            {'bet':77,'amount':5}                      | {}                 | 5    | STATED
            {'bet':'red','stake':3,'wager':4}          | {}                 | 4    | STATED
            {'bets':[{'amount':3},{'bet':4}]}          | {}                 | 7    | STATED
            {'amount':1,'side':{'a':[[{'wager':2}]]}}  | {}                 | 3    | STATED
            {'bets':[{'amount':9},{'amount':-9}]}      | {}                 | 9    | STATED
            {'amount':5}                               | {'callAmount':1}   | 5    | STATED
            {'amount':-9}                              | {'callAmount':5}   | 5    | OFFERED
            {}                                         | {'cost':'6'}       | 6    | OFFERED
            {'bets':[{'amount':'lots'}]}               | {}                 | 0    | NOT_A_NUMBER
            {}                                         | {'callAmount':[1]} | 0    | NOT_A_NUMBER
            """)
    void aPriceIsTheLargerOfTheActionsAndItsOffers(String action, String offer, String price, Spend.Basis basis) {
        Spend spend = Spend.of(json(action), List.of(json(offer)), "land");

        assertThat(spend.stake()).isEqualByComparingTo(price);
        assertThat(spend.basis()).isEqualTo(basis);
    }
}
