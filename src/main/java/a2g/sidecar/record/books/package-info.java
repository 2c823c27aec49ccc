/** Rounds and totals, derived from the history and the server's transactions. */
@NullMarked
package a2g.sidecar.record.books;

import org.jspecify.annotations.NullMarked;
