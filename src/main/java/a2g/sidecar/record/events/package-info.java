/** The event log, written once, and the streams and polls that read it. */
@NullMarked
package a2g.sidecar.record.events;

import org.jspecify.annotations.NullMarked;
