/** Pausing, draining and tightening limits: by the agent, the owner or the control file. */
@NullMarked
package a2g.sidecar.play.runtime.control;

import org.jspecify.annotations.NullMarked;
