/** Takes each of the server's messages to the table that it is for, once and in order. */
@NullMarked
package a2g.sidecar.play.runtime.inbound;

import org.jspecify.annotations.NullMarked;
