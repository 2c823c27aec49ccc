/** What happened: the event log, its file, and the totals. */
@NullMarked
package a2g.sidecar.record;

import org.jspecify.annotations.NullMarked;
