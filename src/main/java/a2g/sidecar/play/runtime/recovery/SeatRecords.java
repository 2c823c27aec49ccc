package a2g.sidecar.play.runtime.recovery;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.fault.InvalidSpecException;
import a2g.sidecar.play.runtime.catalog.SpecParser;
import a2g.sidecar.play.runtime.catalog.Specs;
import a2g.sidecar.play.runtime.seating.Seat;
import a2g.sidecar.play.runtime.seating.Seats;
import a2g.sidecar.play.table.Receipts;
import a2g.sidecar.play.table.SavedParts;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.memory.SeenIds;
import a2g.sidecar.support.time.Time;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.web3j.crypto.Hash;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The seats in the resume state. The records are {@code spec:<hash>}, {@code seat:<tableId>}, and
 * {@code <part>:<tableId>} for each of a table's parts.
 */
public final class SeatRecords {
    private final Seats seats;
    private final Specs specs;
    private final SpecParser specParser;
    private final SeenIds handled;
    private final Time time;

    /** What the file has already. */
    private final Map<GameSpec, String> savedSpecs = new WeakHashMap<>();

    private final Map<String, SavedParts> savedParts = new HashMap<>();

    public SeatRecords(Seats seats, Specs specs, SpecParser specParser, SeenIds handled, Time time) {
        this.seats = seats;
        this.specs = specs;
        this.specParser = specParser;
        this.handled = handled;
        this.time = time;
    }

    List<Seat> takeUnsaved() {
        return seats.takeUnsaved();
    }

    /** Every seat's records, for a new file. Each is made only when it is read. */
    Stream<ObjectNode> all() {
        savedSpecs.clear();
        savedParts.clear();
        return seats.all().stream().map(seat -> addChanges(Json.object(), seat));
    }

    ObjectNode addChanges(ObjectNode records, Seat seat) {
        SavedParts parts = savedParts.computeIfAbsent(seat.id(), SavedParts::new);
        if (seat.isGone()) {
            parts.removeAll(records);
            savedParts.remove(seat.id());
            return records;
        }
        String specKey = savedSpecs.computeIfAbsent(seat.table().spec(), spec -> {
            byte[] markdown = spec.markdown().getBytes(StandardCharsets.UTF_8);
            String key = "spec:" + HexFormat.of().formatHex(Hash.sha256(markdown), 0, 8);
            records.put(key, spec.markdown());
            return key;
        });
        seat.save(parts, records, specKey, time);
        return records;
    }

    /** Reads the seats, each with the receipts of its closed decisions, and changes nothing yet. */
    Map<Seat, List<Receipts>> read(Records records, BiConsumer<String, JsonNode> eachRecord)
            throws InvalidSpecException {
        Map<String, GameSpec> parsed = new HashMap<>();
        Map<Seat, List<Receipts>> read = new LinkedHashMap<>();
        for (String tableId : records.namesAfter("seat:")) {
            JsonNode saved = records.require("seat:" + tableId);
            eachRecord.accept(tableId, saved);
            String specKey = saved.required("spec").stringValue();
            GameSpec spec = parsed.get(specKey);
            if (spec == null) {
                spec = specParser.parse(records.require(specKey).stringValue());
                parsed.put(specKey, spec);
            }
            Seat seat = seats.make(tableId, spec);
            read.put(seat, seat.restore(saved, part -> records.take(part + ":" + tableId), time));
        }
        return read;
    }

    void adopt(Map<Seat, List<Receipts>> read) {
        read.keySet().stream().map(seat -> seat.table().spec()).distinct().forEach(specs::adopt);
        read.forEach((seat, closed) -> {
            Stream.concat(Stream.ofNullable(seat.table().requestKey()), seat.marks())
                    .forEach(handled::add);
            seats.adopt(seat, closed);
        });
        seats.awaitReports();
    }
}
