/** Messages to the owner, by a webhook. */
@NullMarked
package a2g.sidecar.api.notify;

import org.jspecify.annotations.NullMarked;
