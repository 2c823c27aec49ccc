/** Meters and log lines, made from events. */
@NullMarked
package a2g.sidecar.metrics;

import org.jspecify.annotations.NullMarked;
