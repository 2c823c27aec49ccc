/** The HTTP side: REST routes, the event stream, the console, and the set-up of the management port. */
@NullMarked
package a2g.sidecar.api.web;

import org.jspecify.annotations.NullMarked;
