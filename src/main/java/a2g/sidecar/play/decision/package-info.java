/** What an agent is asked and what it answers, apart from any table's state. */
@NullMarked
package a2g.sidecar.play.decision;

import org.jspecify.annotations.NullMarked;
