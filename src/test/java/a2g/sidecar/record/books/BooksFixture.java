package a2g.sidecar.record.books;

import static a2g.sidecar.testing.Jsons.json;
import static a2g.sidecar.testing.Jsons.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.record.books.file.BooksFile;
import a2g.sidecar.record.books.file.BooksSetup;
import a2g.sidecar.record.books.ledger.RoundQueries;
import a2g.sidecar.record.books.report.BookedLosses;
import a2g.sidecar.record.books.report.Report;
import a2g.sidecar.record.books.report.RoundFilter;
import a2g.sidecar.record.events.Event;
import a2g.sidecar.record.events.Kind;
import a2g.sidecar.record.history.HistoryLines;
import a2g.sidecar.record.history.HistoryWriter;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.testing.Jsons;
import a2g.sidecar.testing.StillTime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.web.util.UriComponentsBuilder;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The books between a real history and a model of the runtime, on a clock that is moved by hand. */
final class BooksFixture implements BooksRuntime, AutoCloseable {
    static final String WALLET = "0xAbC";
    static final String SERVER = "https://casino.example";

    final StillTime time = new StillTime();
    final Path directory;

    final List<ObjectNode> transactions = new ArrayList<>();
    final List<ObjectNode> announced = new ArrayList<>();
    final Map<String, String> restored = new HashMap<>();
    HistoryWriter history;
    BooksFile file;
    String url = SERVER;
    String wallet = WALLET;
    boolean practice;
    long cap = HistoryWriter.NO_CAP;
    Error thrown;
    String serverId;
    long lossSince = Long.MIN_VALUE;
    long serverAhead;
    boolean givesTotal = true;
    BookedLosses losses;
    String error;
    String notice;
    boolean readable = true;
    int listed;
    private Bookkeeper keeper;
    private int rounds;
    private int starts;

    BooksFixture(Path directory) throws IOException {
        this.directory = directory;
        restart();
    }

    void restart() throws IOException {
        close();
        history = new HistoryWriter(directory.resolve("history"), cap, wallet, url, time);
        BooksSetup setup =
                new BooksSetup(directory.resolve("books"), url, wallet, practice, time.wallMillis(), lossSince);
        file = new BooksFile(setup);
        keeper = new Bookkeeper(
                setup, file, new HistoryLines(directory.resolve("history")), history, this, () -> {}, time);
    }

    /** Starts again as practice mode does: with a new key, at a new house. */
    void restartPractice() throws IOException {
        practice = true;
        wallet = "0x" + ++starts;
        url = "http://127.0.0.1:" + starts;
        transactions.clear();
        time.pass(Time.SECOND);
        restart();
    }

    /** Says whether there is more to do at once. */
    boolean step() {
        return keeper.step(false);
    }

    /** A step for which a query waits. Says whether the file then has the whole history. */
    boolean stepForQuery() {
        keeper.step(true);
        return keeper.position() == history.end();
    }

    void stop() {
        if (keeper != null) {
            keeper.close();
        }
    }

    Path database() throws IOException {
        try (Stream<Path> files = Files.list(directory.resolve("books"))) {
            return files.filter(path -> path.toString().endsWith(".sqlite"))
                    .findAny()
                    .orElseThrow();
        }
    }

    void write(Kind kind, String fields, Object... values) throws IOException {
        history.accept(new Event(kind, (ObjectNode) json(fields, values)));
        history.flush();
    }

    /** A decision and a stake. Gives the round's id. */
    String stake(String table, int amount) throws IOException {
        String id = "r" + ++rounds;
        write(Kind.DECISION, "{'tableId':'%s','roundId':'%s','gameType':'duel'}", table, id);
        write(Kind.ACTION, "{'tableId':'%s','roundId':'%s','staked':%d}", table, id, amount);
        return id;
    }

    void result(String table, String roundId, String payload) throws IOException {
        write(
                Kind.ROUND_RESULT,
                "{'tableId':'%s','roundId':'%s','gameType':'duel','serverTime':%d,'payload':%s}",
                table,
                roundId,
                serverMillis(),
                quoted(payload));
    }

    /** A whole round, whose result gives our net and which the server books. */
    String play(String table, String net) throws IOException {
        String id = stake(table, 10);
        result(table, id, "{'players':[{'playerId':'%s','net':%s}]}".formatted(wallet.toLowerCase(Locale.ROOT), net));
        book(table, net.startsWith("-") ? "game_loss" : "game_win", net);
        time.pass(Time.SECOND);
        return id;
    }

    ObjectNode book(String table, String type, String amount) {
        transactions.add(0, (ObjectNode) json(
                "{'txId':'x%d','type':'%s','amount':%s,'tableId':'%s','gameType':'duel','timestamp':%d}",
                transactions.size(), type, amount, table, serverMillis()));
        return transactions.get(0);
    }

    /** Lets the books work for this long. */
    void pass(int seconds) {
        for (int i = 0; i <= 4 * seconds; i++) {
            for (int steps = 0; keeper.step(false); steps++) {
                assertThat(steps).isLessThan(1000);
            }
            time.pass(Time.SECOND / 4);
        }
    }

    JsonNode round(String id) throws IOException {
        return Jsons.parse(
                Json.text(new RoundQueries(file.reader(), new HistoryLines(directory.resolve("history"))).round(id)));
    }

    JsonNode report(String by) {
        return Jsons.parse(Json.text(Report.of(file.reader(), RoundFilter.ALL, by, false, () -> {})));
    }

    @Override
    public Long serverMillis() {
        return time.wallMillis() + serverAhead;
    }

    @Override
    public String serverId() {
        if (thrown != null) {
            throw thrown;
        }
        return serverId;
    }

    @Override
    public long readingDue() {
        return Time.NEVER;
    }

    @Override
    public Set<String> awaitedTables() {
        return Set.of();
    }

    @Override
    public CompletableFuture<JsonNode> fetch(RestCall call) {
        Map<String, String> query = UriComponentsBuilder.fromUriString(call.target())
                .build()
                .getQueryParams()
                .toSingleValueMap();
        long start = Instant.parse(query.get("startDate").replace("%3A", ":")).toEpochMilli();
        List<ObjectNode> recent = transactions.stream()
                .filter(entry -> entry.path("timestamp").longValue() >= start)
                .sorted(Comparator.comparingLong(
                        entry -> -entry.path("timestamp").longValue()))
                .toList();
        ObjectNode page = Json.object().put("total", givesTotal ? recent.size() : null);
        page.putArray("transactions")
                .addAll(recent.stream()
                        .skip(Long.parseLong(query.get("offset")))
                        .limit(Long.parseLong(query.get("limit")))
                        .toList());
        listed += page.path("transactions").size();
        return readable
                ? CompletableFuture.completedFuture(page)
                : CompletableFuture.failedFuture(new Problem(Code.UPSTREAM_ERROR, "No."));
    }

    @Override
    public Map<String, String> restoredRounds() {
        return restored;
    }

    @Override
    public void booked(List<ObjectNode> news) {
        announced.addAll(news);
    }

    @Override
    public void balanceMayHaveChanged() {}

    @Override
    public void losses(BookedLosses latest) {
        losses = latest;
    }

    @Override
    public void booksStatus(String newError, String newNotice) {
        error = newError;
        notice = newNotice;
    }

    @Override
    public void close() throws IOException {
        stop();
        if (history != null) {
            history.close();
        }
    }
}
