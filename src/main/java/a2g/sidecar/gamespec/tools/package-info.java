/** A decision's actions as tools for an LLM. */
@NullMarked
package a2g.sidecar.gamespec.tools;

import org.jspecify.annotations.NullMarked;
