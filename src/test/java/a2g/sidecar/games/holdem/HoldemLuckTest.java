package a2g.sidecar.games.holdem;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.RandomAgent;
import a2g.sidecar.games.RecordingPlayer;
import a2g.sidecar.games.Trial;
import a2g.sidecar.games.cards.Cards;
import a2g.sidecar.games.wire.Chips;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HoldemLuckTest {
    private static final int HANDS = 100_000;

    @Test
    void isFairToAGoodPlayerAtTheUsualTable() {
        Trial trial = new Trial(HoldemTable.GAME, "{'seed':'good'}", HANDS, new StyledAgent(BotStyle.TIGHT), 200);
        trial.assertFair("Hold'em, tight");
        assertThat(trial.noiseLeft()).isLessThan(0.6);
    }

    @Test
    void isFairToAPlayerWhoAlwaysCalls() {
        Trial trial = new Trial(
                HoldemTable.GAME, "{'seed':'bad','bots':['tight']}", HANDS, new StyledAgent(BotStyle.CALLER), 200);
        trial.assertFair("Hold'em, caller");
        assertThat(trial.noiseLeft()).isLessThan(0.8);
    }

    @Test
    void isFairToRandomPlayersWithSidePots() {
        Random random = new Random(1);
        Trial.Strategy any = (table, request) -> RandomAgent.answer(request, random);
        new Trial(HoldemTable.GAME, "{'seed':'random','bots':0}", HANDS, any, 100, 40, 200)
                .assertFair("Hold'em, random");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void leavesLittleNoiseToSeatsThatOnlyCall(int seats) {
        int[] buyIns = IntStream.range(0, seats).map(seat -> 200).toArray();
        Trial trial =
                new Trial(HoldemTable.GAME, "{'seed':1,'bots':0}", 1000, new StyledAgent(BotStyle.CALLER), buyIns);
        assertThat(trial.noiseLeft()).isLessThan(0.25);
    }

    @Test
    void anAllInOnTheTurnIsSettledByEquityInEachPotAfterRake() {
        Betting betting = new Betting(new long[] {5000, 10_000, 10_000}, 100, 200);
        List<GameSeat> seats = IntStream.range(0, 3)
                .mapToObj(i -> new GameSeat(new RecordingPlayer("p", 0), i, 0))
                .toList();
        HoldemLuck luck =
                new HoldemLuck(seats, betting, List.of(Cards.of("AsAd"), Cards.of("KsKd"), Cards.of("QsQd")), "seed");
        betting.raiseTo(10_000);
        betting.checkOrCall();
        betting.checkOrCall();
        double[] before = seats.stream().mapToDouble(GameSeat::luck).toArray();

        luck.dealt(Cards.of("2c 3h 7c 8h Qh"), 600);

        // Of 42 cards, two kings and two queens take the main pot of 150 from the aces, and the queens the side pot of
        // 100.
        double kept = 1 - 6 / 250.0;
        assertThat(IntStream.range(0, 3)
                        .mapToDouble(i -> (seats.get(i).luck() - before[i]) / kept / Chips.ONE)
                        .toArray())
                .containsExactly(
                        new double[] {-150 * 38 / 42.0, -(150 * 2 + 100 * 40) / 42.0, 250 * 40 / 42.0},
                        Offset.offset(1e-9));
    }
}
