/** ECMA-262 patterns, run under a budget. */
@NullMarked
package a2g.sidecar.gamespec.regex;

import org.jspecify.annotations.NullMarked;
