/** Sums of the rounds that a filter picks. */
@NullMarked
package a2g.sidecar.record.books.report;

import org.jspecify.annotations.NullMarked;
