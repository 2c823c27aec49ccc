/** The audit trail: events as JSON Lines in the state directory. */
@NullMarked
package a2g.sidecar.record.history;

import org.jspecify.annotations.NullMarked;
