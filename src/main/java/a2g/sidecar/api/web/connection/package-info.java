/** Bounds on what callers' connections hold, below WebFlux. */
@NullMarked
package a2g.sidecar.api.web.connection;

import org.jspecify.annotations.NullMarked;
