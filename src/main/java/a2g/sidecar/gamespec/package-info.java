/**
 * Turns an {@code a2g.gamespec} document into a {@link a2g.sidecar.gamespec.GameSpec}, which judges states, results,
 * actions and offers. A spec comes from a stranger: nothing in it is fetched, and all work on it is bounded.
 */
@NullMarked
package a2g.sidecar.gamespec;

import org.jspecify.annotations.NullMarked;
