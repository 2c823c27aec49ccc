/** One thread's state machines: the connection, each seat, and what may be spent. */
@NullMarked
package a2g.sidecar.play;

import org.jspecify.annotations.NullMarked;
