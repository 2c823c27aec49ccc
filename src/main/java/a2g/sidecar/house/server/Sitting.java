package a2g.sidecar.house.server;

import a2g.sidecar.games.GameSeat;
import a2g.sidecar.games.GameTable;
import a2g.sidecar.games.Player;
import a2g.sidecar.games.Purse;
import a2g.sidecar.games.wire.Wire;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** A session at one table. */
final class Sitting implements Player {
    private final HouseSession session;
    private final Room room;
    private final Backlog backlog = new Backlog();
    private @Nullable GameSeat seat;

    private Sitting(HouseSession session, Room room) {
        this.session = session;
        this.room = room;
    }

    static Sitting join(HouseSession session, Room room, long buyIn) {
        Sitting sitting = new Sitting(session, room);
        sitting.seat = room.seat(sitting, buyIn);
        return sitting;
    }

    GameTable table() {
        return room.table();
    }

    GameSeat seat() {
        return Objects.requireNonNull(seat);
    }

    /** The fields of a {@code reconnect_state}. */
    ObjectNode report(long lastSeen, int budget) {
        ObjectNode report = address().set("currentState", room.asSeenBy(wallet(), table().stateFor(seat())));
        ArrayNode missed = report.putArray("missedMessages");
        backlog.after(lastSeen, budget).forEach(json -> missed.addRawValue(new RawValue(json)));
        return report;
    }

    @Override
    public String id() {
        return room.isRival() ? Room.RIVAL : wallet();
    }

    @Override
    public void cover(long amount) {
        session.account().cover(amount, session.now());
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
        SealedMessage message = session.seal(type, address().setAll(room.asSeenBy(wallet(), fields)));
        backlog.add(type, new Backlog.Entry(session.send(message), message.json()));
        return message.id();
    }

    @Override
    public void settled(long gain, long rake) {
        session.account().recordRound(room.id(), table().game().type(), gain, rake, session.now());
    }

    @Override
    public void unseated() {
        session.unseated(room.id());
    }

    private String wallet() {
        return session.account().address();
    }

    private ObjectNode address() {
        return Wire.object().put("gameType", table().game().type()).put("tableId", room.id());
    }
}
