/** Our seats and their decisions: joining, answering, leaving and draining. */
@NullMarked
package a2g.sidecar.play.runtime.seating;

import org.jspecify.annotations.NullMarked;
