package a2g.sidecar.record.books.ledger;

import a2g.sidecar.support.json.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the books have to say of themselves for good: one sentence or two for each kind of thing. */
record Notices(Store store) {
    private static final Logger LOG = LoggerFactory.getLogger(Notices.class);
    private static final int MAX_TYPES = 5;
    private static final String TYPES = "unknown types";

    /** Their values name facts in the file. */
    enum Kind {
        LOST("notice"),
        HISTORY_DELETED("notice of deleted history"),
        UNKNOWN_TYPE("notice of unknown types");

        private final String fact;

        Kind(String fact) {
            this.fact = fact;
        }
    }

    /** Null if there is none. */
    @Nullable
    String text() {
        String all = Stream.of(Kind.values())
                .map(kind -> store.fact(kind.fact))
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" "));
        return all.isEmpty() ? null : all;
    }

    void set(Kind kind, String text) {
        if (!text.equals(store.fact(kind.fact))) {
            LOG.warn(text);
        }
        store.fact(kind.fact, text);
    }

    /** The history has logged it. */
    void historyDeleted(String text) {
        store.fact(Kind.HISTORY_DELETED.fact, text);
    }

    void unknownType(String name) {
        String quoted = "'" + Text.oneLine(name, 40) + "'";
        List<String> names = Objects.requireNonNullElse(store.fact(TYPES), "")
                .lines()
                .collect(Collectors.toCollection(ArrayList::new));
        if (names.size() < MAX_TYPES && !names.contains(quoted)) {
            names.add(quoted);
            store.fact(TYPES, String.join("\n", names));
            set(
                    Kind.UNKNOWN_TYPE,
                    "The server lists transactions of a type that A2G does not have (%s). Each counts as a loss, unless the balance shows otherwise."
                            .formatted(String.join(", ", names)));
        }
    }
}
