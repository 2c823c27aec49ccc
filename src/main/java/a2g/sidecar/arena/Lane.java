package a2g.sidecar.arena;

import a2g.sidecar.games.Floor;
import a2g.sidecar.games.GameTable;
import a2g.sidecar.games.Purse;
import a2g.sidecar.support.time.Time;
import java.util.List;
import java.util.stream.IntStream;

/** One table, which plays one deal at a time. Its clock stands still while any of the caller's seats is asked. */
final class Lane {
    /** No round of a sound game sets this many timers between two decisions. */
    private static final int MAX_TASKS = 100_000;

    final GameTable table;
    final List<ArenaSeat> seats;

    private final VirtualScheduler clock = new VirtualScheduler();

    Lane(ArenaOptions options, Rules rules, int number, Time time) {
        // Every lane's table has the same id, so that a deal reads the same in each.
        table = options.game()
                .builder()
                .build("arena", options.table(), new Floor(clock, new Purse(0), "", true, options.luck()));
        seats = IntStream.range(0, options.seats())
                .mapToObj(seat -> new ArenaSeat(options, rules, number, seat, time))
                .toList();
        seats.forEach(seat -> seat.sit(table));
    }

    void begin(long deal, String dealId) {
        table.skipTo(deal);
        seats.forEach(seat -> seat.begin(deal, dealId));
    }

    /** Plays on until the caller must decide, or the deal is over. Says whether it is over. */
    boolean advance() {
        for (int tasks = 0; !seats.get(0).hasResult(); tasks++) {
            boolean asked = false;
            for (ArenaSeat seat : seats) {
                asked |= seat.isAsked();
            }
            if (tasks == MAX_TASKS || !clock.runNext(!asked)) {
                if (tasks == MAX_TASKS || !asked) {
                    throw new IllegalStateException("its round neither asks for a decision nor ends");
                }
                return false;
            }
        }
        return true;
    }
}
