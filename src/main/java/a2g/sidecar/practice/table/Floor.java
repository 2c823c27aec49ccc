package a2g.sidecar.practice.table;

/**
 * What all tables share.
 *
 * @param bank the house's own chips, which start at zero and may go below it
 * @param secret every round's seed is derived from it
 */
public record Floor(Timers timers, Purse bank, String secret, boolean fast) {}
