package a2g.sidecar.gamespec.review;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A request that a spec shows as an example. It need not pass the State Schema.
 *
 * @param window null for a payload that is shown without its message
 * @param payload shared, so it must not be changed
 */
public record ExampleRequest(int line, @Nullable Boolean window, ObjectNode payload) {}
