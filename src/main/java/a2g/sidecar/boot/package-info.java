/** Start-up and shutdown: builds the parts from the settings, and joins them to Spring. */
@NullMarked
package a2g.sidecar.boot;

import org.jspecify.annotations.NullMarked;
