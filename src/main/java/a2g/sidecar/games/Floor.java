package a2g.sidecar.games;

/**
 * What all tables share.
 *
 * @param bank the house's own chips, which start at zero and may go below it
 * @param secret a round's seed is derived from it, unless its table has a seed
 * @param fast the pace of a table that is given none
 * @param luck whether the tables work out each seat's luck
 */
public record Floor(Scheduler timers, Purse bank, String secret, boolean fast, boolean luck) {}
