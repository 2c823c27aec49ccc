/** Judges an action by its offer and by the Action Schema. */
@NullMarked
package a2g.sidecar.gamespec.action;

import org.jspecify.annotations.NullMarked;
