/** Reads and writes JSON one way for the whole client: exact numbers, no repeated keys, stated limits. */
@NullMarked
package a2g.sidecar.support.json;

import org.jspecify.annotations.NullMarked;
