/** Maps and sets that forget their oldest entries, so that they stay within a bound. */
@NullMarked
package a2g.sidecar.support.memory;

import org.jspecify.annotations.NullMarked;
