package a2g.sidecar.house.server;

/** A message from the house, complete but for its sequence number, which belongs to the socket that carries it. */
record SealedMessage(String id, String json) {

    String numbered(long sequence) {
        return json.substring(0, json.length() - 1) + ",\"sequence\":" + sequence + "}";
    }
}
