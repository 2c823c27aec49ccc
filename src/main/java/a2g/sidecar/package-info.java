/** The program's entry point. */
@NullMarked
package a2g.sidecar;

import org.jspecify.annotations.NullMarked;
