/** A2G messages and calls as records, and their JSON. Every assumed shape lives here. */
@NullMarked
package a2g.sidecar.protocol.wire;

import org.jspecify.annotations.NullMarked;
