/** What the server offers: its games, their specs, and the lobby. */
@NullMarked
package a2g.sidecar.play.runtime.catalog;

import org.jspecify.annotations.NullMarked;
