package a2g.sidecar.house.server;

import a2g.sidecar.games.Floor;
import a2g.sidecar.games.GameCatalog;
import a2g.sidecar.games.Purse;
import a2g.sidecar.games.Scheduler;
import a2g.sidecar.games.wire.Refusal;
import a2g.sidecar.games.wire.Wire;
import a2g.sidecar.house.account.Challenges;
import a2g.sidecar.house.account.HouseAccount;
import a2g.sidecar.house.account.RandomIds;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** All that the house knows. After {@link #open()}, only the thread that runs its timers may call it. */
public final class House {
    public static final String SERVER_ID = "a2g-practice-house";

    private static final int MAX_WALLETS = 1000;
    private static final long SWEEP_MILLIS = 1000;

    private final Scheduler timers;
    private final long openingBalance;
    private final LedgerFile ledger;
    private final RandomIds secrets = new RandomIds();
    private final Challenges challenges = new Challenges(secrets);
    private final Catalog catalog;
    private final HouseLobby lobby;

    /** By address, in the order of their latest sign-ins. */
    private final Map<String, HouseAccount> accounts = new LinkedHashMap<>();

    private final Map<String, HouseSession> byAddress = new HashMap<>();
    private final Map<String, HouseSession> byToken = new HashMap<>();
    private final Map<String, HouseSession> byId = new HashMap<>();

    public House(
            GameCatalog games,
            Scheduler timers,
            @Nullable Long seed,
            boolean fast,
            long openingBalance,
            LedgerFile ledger) {
        this.timers = timers;
        this.openingBalance = openingBalance;
        this.ledger = ledger;
        catalog = new Catalog(games);
        lobby = new HouseLobby(
                games, new Floor(timers, new Purse(0), seed == null ? secrets.hex(32) : seed.toString(), fast, false));
    }

    /** Starts watching for sessions that lapse. */
    public void open() {
        timers.after(SWEEP_MILLIS, this::open);
        for (HouseSession session : List.copyOf(byId.values())) {
            if (session.lapsed()) {
                end(session, "The session has expired. Sign in again.");
            } else {
                session.warnIfExpiring();
            }
        }
    }

    public long now() {
        return timers.now();
    }

    public Challenges challenges() {
        return challenges;
    }

    public Catalog catalog() {
        return catalog;
    }

    public HouseLobby lobby() {
        return lobby;
    }

    /** Starts a session for a wallet that has proved itself. Its earlier session ends, which frees its seats. */
    public ObjectNode signIn(String address) {
        HouseSession earlier = byAddress.get(address);
        if (earlier != null) {
            end(earlier, "This wallet has signed in again elsewhere. Give each agent a key of its own.");
        }
        HouseAccount account = accounts.remove(address);
        if (account == null) {
            makeRoomForWallet();
            account = new HouseAccount(address, openingBalance, now());
        }
        accounts.put(address, account);
        HouseSession session = new HouseSession(this, secrets.uuid().toString(), secrets.hex(32), account);
        byAddress.put(address, session);
        byToken.put(session.token(), session);
        byId.put(session.id(), session);
        return session.describe().put("token", session.token());
    }

    public HouseSession sessionByToken(String token) {
        HouseSession session = byToken.get(token);
        if (session == null) {
            throw new Refusal("AUTH_INVALID", "The token is unknown, or its session has ended. Sign in again.");
        }
        session.heard();
        return session;
    }

    HouseSession sessionById(String id) {
        HouseSession session = byId.get(id);
        if (session == null) {
            throw new Refusal("AUTH_EXPIRED", "The session is unknown, or has ended. Sign in again.");
        }
        return session;
    }

    Scheduler timers() {
        return timers;
    }

    LedgerFile ledger() {
        return ledger;
    }

    SealedMessage seal(String type, ObjectNode fields) {
        String id = secrets.uuid().toString();
        ObjectNode message =
                Wire.object().put("type", type).put("messageId", id).put("timestamp", now());
        return new SealedMessage(id, Wire.write(message.setAll(fields)));
    }

    private void end(HouseSession session, String why) {
        byAddress.remove(session.account().address());
        byToken.remove(session.token());
        byId.remove(session.id());
        session.end(why);
    }

    private void makeRoomForWallet() {
        if (accounts.size() >= MAX_WALLETS) {
            accounts.remove(accounts.keySet().stream()
                    .filter(address -> !byAddress.containsKey(address))
                    .findFirst()
                    .orElseThrow(() -> new Refusal(
                            "RATE_LIMITED", MAX_WALLETS + " wallets are signed in. Try again when one has gone.")));
        }
    }
}
