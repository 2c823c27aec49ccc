/** Messages to the owner, by a webhook. */
@NullMarked
package a2g.sidecar.notify;

import org.jspecify.annotations.NullMarked;
