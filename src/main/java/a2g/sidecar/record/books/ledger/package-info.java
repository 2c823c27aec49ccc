/** The open books: rounds from the history, the transactions that fit them, and their sums. */
@NullMarked
package a2g.sidecar.record.books.ledger;

import org.jspecify.annotations.NullMarked;
