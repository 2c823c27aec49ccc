/** Finds a section's schemas, links their references without I/O, and validates with networknt. */
@NullMarked
package a2g.sidecar.gamespec.schema;

import org.jspecify.annotations.NullMarked;
