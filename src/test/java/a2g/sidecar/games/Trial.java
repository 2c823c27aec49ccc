package a2g.sidecar.games;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Wire;
import java.util.ArrayDeque;
import java.util.Queue;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Plays many seeded rounds at one table that works out luck, and sums up the first seat's, in chips. */
public final class Trial {
    public final Series net = new Series();
    public final Series luck = new Series();
    public final Series skill = new Series();

    /** Answers a request. */
    public interface Strategy {
        ObjectNode answer(GameTable table, JsonNode request);
    }

    /** The mean and spread of a series. */
    public static final class Series {
        private long count;
        private double sum;
        private double squares;

        void add(double value) {
            count++;
            sum += value;
            squares += value * value;
        }

        public double mean() {
            return sum / count;
        }

        public double deviation() {
            return Math.sqrt(squares / count - mean() * mean());
        }

        public double error() {
            return deviation() / Math.sqrt(count);
        }
    }

    /** Every seat plays the same strategy, each with its own buy-in. The options are written with '. */
    public Trial(Game game, String options, int rounds, Strategy strategy, int... buyIns) {
        ManualTimers timers = new ManualTimers();
        ObjectNode asked =
                Wire.read(options.replace('\'', '"')).put("resetStacks", true).put("rounds", rounds);
        GameTable table = game.builder()
                .build(
                        "t",
                        TableOptions.read(asked, game, true, buyIns.length),
                        new Floor(timers, new Purse(0), "", true, true));
        Queue<Runnable> answers = new ArrayDeque<>();
        for (int buyIn : buyIns) {
            Sitter sitter = new Sitter(table, strategy, answers);
            sitter.seat = table.join(sitter, buyIn * Chips.ONE);
        }
        while (!answers.isEmpty() || timers.step()) {
            if (!answers.isEmpty()) {
                answers.remove().run();
            }
        }
        assertThat(net.count).isEqualTo(rounds);
    }

    /** With 100,000 rounds this allows 0.8% of the deviation, which is two and a half standard errors. */
    public void assertFair(String name) {
        System.out.printf(
                "%s: mean luck is %.2f%% of its deviation; the deviation goes from %.3f to %.3f%n",
                name, 100 * luck.mean() / luck.deviation(), net.deviation(), skill.deviation());
        assertThat(Math.abs(luck.mean())).as("mean luck").isLessThan(0.008 * luck.deviation());
    }

    /** What part of the deviation is left once luck is taken out. */
    public double noiseLeft() {
        return skill.deviation() / net.deviation();
    }

    private final class Sitter implements Player {
        private final Purse purse = new Purse(Chips.MAX);
        private final GameTable table;
        private final Strategy strategy;
        private final Queue<Runnable> answers;
        private GameSeat seat;

        Sitter(GameTable table, Strategy strategy, Queue<Runnable> answers) {
            this.table = table;
            this.strategy = strategy;
            this.answers = answers;
        }

        @Override
        public String id() {
            return "agent";
        }

        @Override
        public Purse purse() {
            return purse;
        }

        @Override
        public boolean present() {
            return true;
        }

        @Override
        public boolean watches() {
            return false;
        }

        @Override
        public String tell(String type, ObjectNode fields) {
            if (type.equals("game_action_request")) {
                answers.add(() -> table.act(seat, strategy.answer(table, fields.path("payload"))));
            }
            return "";
        }

        @Override
        public void settled(long gain, long rake) {
            if (seat.position() == 0) {
                net.add((double) (gain - rake) / Chips.ONE);
                luck.add(seat.luck() / Chips.ONE);
                skill.add((gain - rake - seat.luck()) / Chips.ONE);
            }
        }
    }
}
