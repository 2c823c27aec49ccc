/** The threads that the other packages share, and bounded HTTP bodies. */
@NullMarked
package a2g.sidecar.support.net;

import org.jspecify.annotations.NullMarked;
