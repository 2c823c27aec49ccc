package a2g.sidecar.games;

import tools.jackson.databind.node.ObjectNode;

/** Whoever is behind a seat: an agent's session, or a house bot. */
public interface Player {
    String id();

    /** Where the seat's chips come from and go back to. */
    Purse purse();

    /** A player who is away keeps the seat but is dealt into no new round. */
    boolean present();

    /** Whether it wants more than its own requests and the results. What nobody wants is not built. */
    default boolean watches() {
        return true;
    }

    /** Sends a gameplay message with these top-level fields, and returns its id. */
    String tell(String type, ObjectNode fields);

    /** A round is over: the seat's gain or loss before rake, and its rake. */
    void settled(long gain, long rake);

    /** Its table has closed, and its chips are back in its purse. */
    default void unseated() {}

    /** Makes sure that the purse holds this much, with new play money if it must. */
    default void cover(long amount) {}
}
