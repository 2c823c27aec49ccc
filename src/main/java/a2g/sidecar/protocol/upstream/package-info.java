/** The server's socket and REST API. */
@NullMarked
package a2g.sidecar.protocol.upstream;

import org.jspecify.annotations.NullMarked;
