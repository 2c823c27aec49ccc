package a2g.sidecar.practice.server;

import a2g.sidecar.practice.table.Player;
import a2g.sidecar.practice.table.Purse;
import a2g.sidecar.practice.table.Seat;
import a2g.sidecar.practice.table.Table;
import a2g.sidecar.practice.wire.Wire;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** A session at one table. */
final class Sitting implements Player {
    private final Session session;
    private final Table table;
    private final Backlog backlog = new Backlog();
    private @Nullable Seat seat;

    private Sitting(Session session, Table table) {
        this.session = session;
        this.table = table;
    }

    static Sitting join(Session session, Table table, long buyIn) {
        Sitting sitting = new Sitting(session, table);
        sitting.seat = table.join(sitting, buyIn);
        return sitting;
    }

    Table table() {
        return table;
    }

    Seat seat() {
        return Objects.requireNonNull(seat);
    }

    /** The fields of a {@code reconnect_state}. */
    ObjectNode report(long lastSeen, int budget) {
        ObjectNode report = address().set("currentState", table.view(seat()));
        ArrayNode missed = report.putArray("missedMessages");
        backlog.after(lastSeen, budget).forEach(json -> missed.addRawValue(new RawValue(json)));
        return report;
    }

    @Override
    public String id() {
        return session.account().address();
    }

    @Override
    public Purse purse() {
        return session.account().purse();
    }

    @Override
    public boolean present() {
        return session.connected();
    }

    @Override
    public String tell(String type, ObjectNode fields) {
        Envelope message = session.seal(type, address().setAll(fields));
        backlog.add(type, new Backlog.Entry(session.send(message), message.json()));
        return message.id();
    }

    @Override
    public void settled(long gain, long rake) {
        session.account().recordRound(table.id(), table.game().type(), gain, rake, session.now());
    }

    private ObjectNode address() {
        return Wire.object().put("gameType", table.game().type()).put("tableId", table.id());
    }
}
