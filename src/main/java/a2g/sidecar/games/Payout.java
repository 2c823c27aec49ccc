package a2g.sidecar.games;

/**
 * What a seat gets at the end of a round.
 *
 * @param gross what its winning bets or pots bring, their stakes included, before rake
 * @param refund stakes that neither won nor lost: a push, or a bet that nobody called
 */
public record Payout(GameSeat seat, long gross, long rake, long refund) {}
