/** What every game's table does: seats, stakes, seeds, results. */
@NullMarked
package a2g.sidecar.practice.table;

import org.jspecify.annotations.NullMarked;
