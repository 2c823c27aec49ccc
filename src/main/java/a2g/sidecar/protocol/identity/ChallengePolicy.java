package a2g.sidecar.protocol.identity;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * Which challenges may be signed.
 *
 * @param server the server's http(s) base URL
 * @param expectedDomain a further domain that a challenge may name
 * @param allowBare whether a text that does not claim to be EIP-4361 is admitted
 */
public record ChallengePolicy(URI server, @Nullable String expectedDomain, boolean allowBare) {}
