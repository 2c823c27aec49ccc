package a2g.sidecar.protocol.wire;

import a2g.sidecar.protocol.wire.ServerMessage.Failure;

/**
 * Why a sign-in gave no token, and how far it got, since servers count challenges and verifications.
 *
 * @param retryAfter nanoseconds that the server asked us to wait, or 0
 */
public record SignInFailure(Failure failure, Reached reached, long retryAfter) {
    public enum Reached {
        NOTHING,
        CHALLENGE,
        VERIFICATION
    }
}
