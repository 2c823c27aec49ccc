/** Reads requests and makes replies, within bounds on their memory. */
@NullMarked
package a2g.sidecar.api.web.reply;

import org.jspecify.annotations.NullMarked;
