/** REST, the event stream, the console and the management port: thin faces on the one service. */
@NullMarked
package a2g.sidecar.web;

import org.jspecify.annotations.NullMarked;
