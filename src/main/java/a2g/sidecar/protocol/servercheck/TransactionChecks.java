package a2g.sidecar.protocol.servercheck;

import a2g.sidecar.protocol.wire.RestReplies.TransactionPage;
import a2g.sidecar.protocol.wire.money.Transaction;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says how the books would count a page of this server's transactions. */
record TransactionChecks(CheckReport report) {

    /** A transaction with what it counts as, and whether the balance moved as its type says. */
    private record Counted(
            Transaction transaction,
            BigDecimal loss,
            @Nullable Boolean moved) {
        String asWhat() {
            return loss.signum() > 0 ? "a loss" : loss.signum() < 0 ? "a gain" : "nothing";
        }
    }

    void run(TransactionPage page) {
        List<Counted> counted = count(page.transactions());
        long ofGames = ofType(counted, Transaction.Type.LOSS, Transaction.Type.WIN, Transaction.Type.RAKE)
                .size();
        if (ofGames > 0) {
            report.tried(Assumption.AMOUNT, true, ofGames + " of a game's transactions were read");
        }
        if (!counted.isEmpty()) {
            types(ofType(counted, Transaction.Type.UNKNOWN));
            balance(counted);
        }
        rake(ofType(counted, Transaction.Type.RAKE));
        report.tried(
                Assumption.TOTAL,
                page.total() != null,
                page.total() == null
                        ? "the list has none, so the whole day is read again, at most once a minute"
                        : "the list has one, " + page.total());
    }

    private void types(List<Counted> unknown) {
        String seen = unknown.stream()
                .map(each -> "'%s' counts as %s".formatted(each.transaction.name(), each.asWhat()))
                .distinct()
                .collect(Collectors.joining(", "));
        report.tried(Assumption.TYPE, unknown.isEmpty(), unknown.isEmpty() ? "each is one of A2G's five" : seen);
    }

    private void balance(List<Counted> counted) {
        if (counted.stream().allMatch(each -> balanceOf(each.transaction) == null)) {
            report.tried(
                    Assumption.BALANCE_AFTER, false, "none has both it and a timestamp, so each counts by its type");
            return;
        }
        ofType(counted, Transaction.Type.LOSS).stream()
                .map(Counted::moved)
                .filter(Objects::nonNull)
                .reduce((earlier, later) -> later)
                .ifPresentOrElse(
                        moved -> report.tried(
                                Assumption.BALANCE_AFTER,
                                moved,
                                moved
                                        ? "it is there, and moves with play"
                                        : "it is there, but stands still in play, so wins and rakes count by their type"),
                        () -> report.untried(
                                Assumption.BALANCE_AFTER,
                                "it is there, but no game_loss shows whether it moves with play"));
    }

    private void rake(List<Counted> all) {
        List<Counted> rakes = all.stream()
                .filter(each -> each.transaction.amount().signum() > 0)
                .toList();
        long unpaid = rakes.stream().filter(each -> each.loss.signum() == 0).count();
        long returned = rakes.stream().filter(each -> each.loss.signum() < 0).count();
        if (unpaid > 0) {
            report.tried(
                    Assumption.RAKE,
                    false,
                    "wins are after their rake: %d of %d moved no money, and count as nothing"
                            .formatted(unpaid, rakes.size()));
        } else if (returned > 0) {
            report.tried(
                    Assumption.RAKE,
                    false,
                    "%d of %d raised the balance, and count as a gain".formatted(returned, rakes.size()));
        } else if (rakes.stream().anyMatch(each -> Boolean.TRUE.equals(each.moved))) {
            report.tried(
                    Assumption.RAKE, true, "wins are before their rake, which lowers the balance and counts as a loss");
        } else if (!rakes.isEmpty()) {
            report.untried(
                    Assumption.RAKE,
                    "no balance shows it, so wins are taken to be before their rake, which counts as a loss");
        }
    }

    /** Oldest first, as the books take them. */
    private static List<Counted> count(List<Transaction> newestFirst) {
        List<Transaction> all = new ArrayList<>(newestFirst);
        Collections.reverse(all);
        all.sort(Comparator.comparingLong(Transaction::placeInTime));
        List<Counted> counted = new ArrayList<>();
        Boolean playMovesBalance = null;
        for (Transaction each : all) {
            List<BigDecimal> before = each.balancesBefore(all);
            Boolean moved = each.movesBalance(before);
            if (each.type() == Transaction.Type.LOSS && moved != null) {
                playMovesBalance = moved;
            }
            counted.add(new Counted(each, each.loss(before, playMovesBalance), moved));
        }
        return counted;
    }

    /** Without a time, nothing says which balance came before. */
    private static @Nullable BigDecimal balanceOf(Transaction transaction) {
        return transaction.atMillis() == null ? null : transaction.balance();
    }

    private static List<Counted> ofType(List<Counted> counted, Transaction.Type... types) {
        return counted.stream()
                .filter(each -> List.of(types).contains(each.transaction.type()))
                .toList();
    }
}
