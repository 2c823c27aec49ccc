/** The commands, start-up and shutdown, and the configuration classes that make the beans. */
@NullMarked
package a2g.sidecar.app.boot;

import org.jspecify.annotations.NullMarked;
