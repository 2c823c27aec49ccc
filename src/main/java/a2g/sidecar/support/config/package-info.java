/** The settings, and the one-line errors that stop a start. */
@NullMarked
package a2g.sidecar.support.config;

import org.jspecify.annotations.NullMarked;
