package a2g.sidecar.games;

import a2g.sidecar.games.wire.Chips;
import java.util.List;

/**
 * What a seat gets at the end of a round.
 *
 * @param gross what its winning bets or pots bring, their stakes included, before rake
 * @param refund stakes that neither won nor lost: a push, or a bet that nobody called
 */
public record Payout(GameSeat seat, long gross, long rake, long refund) {
    public Payout {
        if (rake < 0 || rake > gross || refund < 0 || refund > seat.staked() || gross > Chips.MAX) {
            throw new IllegalArgumentException(
                    "A payout needs 0 <= rake <= gross <= Chips.MAX, and a refund from 0 to the seat's stake");
        }
    }

    /** What the house gains by a round's payouts. It throws if they would make or lose chips. */
    static long takings(List<Payout> payouts, List<GameSeat> dealtIn, Game.Against against) {
        long staked = 0;
        long paid = 0;
        long rake = 0;
        for (Payout payout : payouts) {
            staked += payout.seat.staked();
            paid += payout.gross + payout.refund;
            rake += payout.rake;
        }
        if (dealtIn.isEmpty()
                || payouts.size() != dealtIn.size()
                || !payouts.stream().map(Payout::seat).toList().containsAll(dealtIn)) {
            throw new IllegalStateException("finish needs one payout for each seat that was dealt in, once a round");
        }
        if (against == Game.Against.PLAYERS && paid != staked) {
            throw new IllegalStateException("The players staked %s, but the round pays out %s"
                    .formatted(Chips.amount(staked), Chips.amount(paid)));
        }
        return staked - paid + rake;
    }
}
