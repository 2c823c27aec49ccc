/** The server's socket and REST API. */
@NullMarked
package a2g.sidecar.upstream;

import org.jspecify.annotations.NullMarked;
