/** No-limit Texas hold'em and its bots. */
@NullMarked
package a2g.sidecar.practice.holdem;

import org.jspecify.annotations.NullMarked;
