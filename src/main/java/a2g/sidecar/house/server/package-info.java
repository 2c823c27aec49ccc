/** Sessions, the lobby and the A2G messages. One thread owns all of it. */
@NullMarked
package a2g.sidecar.house.server;

import org.jspecify.annotations.NullMarked;
