/** Injected time, and the schedules that are built on it. */
@NullMarked
package a2g.sidecar.support.time;

import org.jspecify.annotations.NullMarked;
