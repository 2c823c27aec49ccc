/** The refusals that an agent can get, as RFC 9457 problem documents. */
@NullMarked
package a2g.sidecar.support.problem;

import org.jspecify.annotations.NullMarked;
