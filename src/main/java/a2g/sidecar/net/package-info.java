/** What the API's server and the upstream client share: threads, bounded bodies, and what counts as loopback. */
@NullMarked
package a2g.sidecar.net;

import org.jspecify.annotations.NullMarked;
