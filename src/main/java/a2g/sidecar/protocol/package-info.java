/** A2G on the wire. Every assumed shape lives here. */
@NullMarked
package a2g.sidecar.protocol;

import org.jspecify.annotations.NullMarked;
