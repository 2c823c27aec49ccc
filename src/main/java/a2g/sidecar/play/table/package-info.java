/** One table's state machine and its decisions. Plain Java: time comes in as an argument. */
@NullMarked
package a2g.sidecar.play.table;

import org.jspecify.annotations.NullMarked;
