/** The bound on the work that a stranger's schema may cause. */
@NullMarked
package a2g.sidecar.gamespec.budget;

import org.jspecify.annotations.NullMarked;
