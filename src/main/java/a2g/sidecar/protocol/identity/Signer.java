package a2g.sidecar.protocol.identity;

import java.util.concurrent.CompletableFuture;

/** One of the three ways to sign. */
sealed interface Signer permits LocalKey, CustodySigner, PersonSigner {
    /** In its EIP-55 form. */
    String address();

    /** Gives the EIP-191 signature, or fails with a {@link SigningException}. */
    CompletableFuture<String> sign(ChallengeCheck.Passed challenge);
}
