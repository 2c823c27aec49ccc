package a2g.sidecar.play.runtime.inbound;

import a2g.sidecar.protocol.wire.Envelope;

/** A message for a table. {@code sentAt} is our best guess, on our own clock, of when the server sent it. */
record Arrival(Envelope envelope, long sentAt, boolean replayed) {}
