package a2g.sidecar.play.runtime;

import a2g.sidecar.support.json.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.springframework.web.util.UriComponentsBuilder;
import tools.jackson.databind.node.ObjectNode;

/** A wallet's transactions. They are listed up to a minute late and out of order, and dated by their round or by their listing. */
final class ModelWallet {
    private final World world;
    private final long longestDelay;
    private final boolean backDates;
    private final boolean givesBalance;
    private final boolean winsAreAfterRake;
    private final List<ObjectNode> listed = new ArrayList<>();
    private int balance = 10_000;
    private int made;
    private long lastMade;

    /** What the transactions that have been made add up to. */
    int loss;

    ModelWallet(World world) {
        this.world = world;
        this.longestDelay = world.chance(25) ? 100 : world.chance(30) ? 8000 : 59_000;
        this.backDates = world.chance(50);
        this.givesBalance = world.chance(50);
        this.winsAreAfterRake = givesBalance && world.chance(30);
    }

    /** {@code gain} is before the rake. A round in which nothing moved has no transaction. */
    void book(ModelTable table, int gain, int rake) {
        if (gain == 0) {
            return;
        }
        loss -= gain - rake;
        Runnable make = () -> {
            // With one time for two rounds, the balances would fit more than one order.
            lastMade = Math.max(lastMade + 1, table.server.millis());
            int shown = winsAreAfterRake ? gain - rake : gain;
            add(table, gain < 0 ? "game_loss" : "game_win", shown, shown);
            if (rake > 0) {
                add(table, "rake", rake, winsAreAfterRake ? 0 : -rake);
            }
        };
        if (backDates) {
            make.run();
        } else {
            world.within(longestDelay, make);
        }
    }

    ObjectNode page(String target) {
        Map<String, String> query = UriComponentsBuilder.fromUriString(target)
                .build()
                .getQueryParams()
                .toSingleValueMap();
        ObjectNode page = Json.object().put("total", listed.size());
        page.putArray("transactions")
                .addAll(listed.stream()
                        .skip(Long.parseLong(query.get("offset")))
                        .limit(Long.parseLong(query.get("limit")))
                        .toList());
        return page;
    }

    private void add(ModelTable table, String type, int amount, int change) {
        balance += change;
        ObjectNode entry = Json.object()
                .put("txId", "x" + made++)
                .put("type", type)
                .put("amount", amount)
                .put("balance", givesBalance ? balance : null)
                .put("tableId", table.id)
                .put("timestamp", lastMade);
        world.within(backDates ? longestDelay : 0, () -> {
            world.observe("listed " + entry);
            listed.add(entry);
            listed.sort(Comparator.comparingLong(line -> -line.path("timestamp").longValue()));
        });
    }
}
