/** The entry point, the commands, and the wiring. */
@NullMarked
package a2g.sidecar.app;

import org.jspecify.annotations.NullMarked;
