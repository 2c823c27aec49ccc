package a2g.sidecar.games;

import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Wire;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import tools.jackson.databind.node.ObjectNode;

/** A plug-in with Kuhn poker's spec. One player antes, passes or bets, and loses. It goes wrong where {@link #fault} says. */
public final class FaultyGame implements GameProvider {
    public static final String SERVICE = "META-INF/services/" + GameProvider.class.getName();
    public static final String SPEC = "games/kuhn-poker.md";

    public static volatile String fault = "";

    private static int shared;

    public static String spec() throws IOException {
        return Files.readString(Path.of("examples/kuhn-poker/kuhn-poker.md")).replace("min: 2", "min: 1");
    }

    public static Path jar(Path file) throws IOException {
        return jar(file, Map.of(SERVICE, FaultyGame.class.getName(), SPEC, spec()));
    }

    public static Path jar(Path file, Map<String, String> entries) throws IOException {
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(file))) {
            for (Map.Entry<String, String> entry : entries.entrySet()) {
                jar.putNextEntry(new ZipEntry(entry.getKey()));
                jar.write(entry.getValue().getBytes(StandardCharsets.UTF_8));
            }
        }
        return file;
    }

    @Override
    public Game game() {
        throwAt("game");
        return new Game(
                "kuhn-poker",
                fault.equals("shortName") ? "holdem" : "faulty",
                fault.equals("pot") ? Game.Against.PLAYERS : Game.Against.HOUSE,
                new Game.Seats(1, 1, fault.equals("seats") ? 3 : 2),
                new Game.Stakes(2 * Chips.ONE, 10 * Chips.ONE, 10 * Chips.ONE, 100 * Chips.ONE),
                new Game.Unit("ante", Chips.ONE),
                List.of(),
                (id, options, floor) -> new Table(game(), id, options, floor));
    }

    private static void throwAt(String place) {
        if (fault.equals(place)) {
            throw new IllegalStateException("broken " + place);
        }
    }

    private static final class Table extends TurnTable {
        Table(Game game, String id, TableOptions options, Floor floor) {
            super(game, id, options, floor);
        }

        @Override
        protected String actionKey() {
            return fault.equals("key") ? "type" : "action";
        }

        @Override
        protected void play(String seed) {
            GameSeat seat = dealtIn().get(0);
            seat.stake(Chips.ONE);
            throwAt("play");
            if (fault.equals("chips")) {
                seat.player().purse().add(1);
            }
            for (int number = 1; fault.equals("chatter") && number <= 5000; number++) {
                announce(seat, Wire.object().put("number", number));
            }
            if (!fault.equals("stall")) {
                ask(seat, List.of(Offers.of("pass"), Offers.of("bet")), "pass", action -> {
                    throwAt("action");
                    settle();
                });
            }
        }

        @Override
        protected ObjectNode view(GameSeat seat) {
            throwAt("view");
            ObjectNode view = Wire.object().put("handId", handId()).put("chips", fault.equals("chance") ? shared++ : 1);
            view.putArray("history");
            return view.put("card", fault.equals("state") ? "A" : "K");
        }

        private void settle() {
            ObjectNode result = Wire.object();
            result.putArray("history").add("pass").add(fault.equals("result") ? "raise" : "pass");
            finish(
                    fault.equals("unpaid")
                            ? List.of()
                            : dealtIn().stream()
                                    .map(seat -> new Payout(seat, 0, 0, 0))
                                    .toList(),
                    result);
        }
    }
}
