/** The state directory: its lock, the resume state and the pause. */
@NullMarked
package a2g.sidecar.record.store;

import org.jspecify.annotations.NullMarked;
