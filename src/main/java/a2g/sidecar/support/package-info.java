/** Settings, exact JSON, time, problems, bounds and threads. */
@NullMarked
package a2g.sidecar.support;

import org.jspecify.annotations.NullMarked;
