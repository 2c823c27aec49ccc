/** What every game's table does: seats, stakes, seeds, results. */
@NullMarked
package a2g.sidecar.games;

import org.jspecify.annotations.NullMarked;
