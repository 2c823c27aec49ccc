/** The SQLite file of one wallet at one server. */
@NullMarked
package a2g.sidecar.record.books.file;

import org.jspecify.annotations.NullMarked;
