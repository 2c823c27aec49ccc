package a2g.sidecar.house.account;

import a2g.sidecar.games.Purse;
import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.games.wire.Wire;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A wallet's balance and its latest transactions. Buying in and cashing out gain and lose nothing, so are not listed. */
public final class HouseAccount {
    private static final int MAX_TRANSACTIONS = 50_000;

    private record Transaction(
            long number,
            String type,
            long amount,
            long balance,
            @Nullable String tableId,
            @Nullable String gameType,
            long at) {

        ObjectNode toJson() {
            return Wire.object()
                    .put("txId", "tx-" + at + "-" + number)
                    .put("type", type)
                    .put("amount", Chips.amount(amount))
                    .put("balance", Chips.amount(balance))
                    .put("tableId", tableId)
                    .put("gameType", gameType)
                    .put("timestamp", Instant.ofEpochMilli(at).toString())
                    .putNull("onChainTxHash");
        }
    }

    private final String address;
    private final Purse purse;
    private final Deque<Transaction> newestFirst = new ArrayDeque<>();
    private final Map<String, Long> netByGame = new TreeMap<>();
    private final long openingBalance;
    private long recorded;

    /** The balance with the chips at tables, which is all that transactions move. */
    private long funds;

    public HouseAccount(String address, long deposit, long now) {
        this.address = address;
        openingBalance = deposit;
        purse = new Purse(deposit);
        add("deposit", deposit, null, null, now);
    }

    public String address() {
        return address;
    }

    public Purse purse() {
        return purse;
    }

    public BigDecimal balance() {
        return Chips.amount(purse.cents());
    }

    public ObjectNode netByGame() {
        ObjectNode nets = Wire.object();
        netByGame.forEach((game, net) -> nets.put(game, Chips.amount(net)));
        return nets;
    }

    /** If the balance is less than the amount, deposits that and the opening balance again. */
    public void cover(long amount, long now) {
        if (purse.cents() < amount) {
            purse.add(amount + openingBalance);
            add("deposit", amount + openingBalance, null, null, now);
        }
    }

    /** The gain is before rake, so that losses plus rake less wins is the true loss. */
    public void recordRound(String tableId, String gameType, long gain, long rake, long now) {
        add(gain > 0 ? "game_win" : "game_loss", Math.abs(gain), tableId, gameType, now);
        add("rake", rake, tableId, gameType, now);
        netByGame.merge(gameType, gain - rake, Long::sum);
    }

    /** One page of the transactions from {@code start} to {@code end}, both included. */
    public ObjectNode transactions(Instant start, Instant end, int limit, int offset) {
        ObjectNode page = Wire.object();
        ArrayNode listed = page.putArray("transactions");
        int total = 0;
        for (Transaction transaction : newestFirst) {
            Instant at = Instant.ofEpochMilli(transaction.at());
            if (!at.isBefore(start) && !at.isAfter(end)) {
                if (total >= offset && listed.size() < limit) {
                    listed.add(transaction.toJson());
                }
                total++;
            }
        }
        return page.put("total", total).put("limit", limit).put("offset", offset);
    }

    private void add(String type, long amount, @Nullable String tableId, @Nullable String gameType, long now) {
        if (amount > 0) {
            funds += type.equals("game_loss") || type.equals("rake") ? -amount : amount;
            newestFirst.addFirst(new Transaction(++recorded, type, amount, funds, tableId, gameType, now));
        }
        if (newestFirst.size() > MAX_TRANSACTIONS) {
            newestFirst.removeLast();
        }
    }
}
