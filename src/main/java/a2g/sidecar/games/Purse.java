package a2g.sidecar.games;

/** Chips that are on no table: a wallet's balance, or the house's own. */
public final class Purse {
    private long cents;

    public Purse(long cents) {
        this.cents = cents;
    }

    public long cents() {
        return cents;
    }

    public void add(long amount) {
        cents += amount;
    }

    public void take(long amount) {
        cents -= amount;
    }
}
