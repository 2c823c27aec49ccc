/** Warnings of what loads, but would fail at the table. */
@NullMarked
package a2g.sidecar.gamespec.review;

import org.jspecify.annotations.NullMarked;
