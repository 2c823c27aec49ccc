/** What is wrong with a spec or a payload, and how it is worded. */
@NullMarked
package a2g.sidecar.gamespec.fault;

import org.jspecify.annotations.NullMarked;
