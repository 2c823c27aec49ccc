/** What the server says of our money: the net of a round, and the transactions. */
@NullMarked
package a2g.sidecar.protocol.wire.money;

import org.jspecify.annotations.NullMarked;
