package a2g.sidecar.protocol.identity;

import a2g.sidecar.support.config.WalletSettings;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A wallet that signs this server's sign-in and nothing else. Safe to call from any thread. */
public final class Identity {
    private final ChallengeCheck challenges;
    private final Signer signer;

    private Identity(ChallengeCheck challenges, Signer signer) {
        this.challenges = challenges;
        this.signer = signer;
    }

    /**
     * Reads the key's files, which for a keystore can take seconds.
     *
     * @throws SettingException if the settings give no way to sign, several, or a broken one
     */
    public static Identity of(WalletSettings settings, ChallengePolicy policy, Clock clock) {
        return new Identity(new ChallengeCheck(policy, clock), SignerChoice.from(settings, clock));
    }

    public static Identity ofKey(String hexKey, ChallengePolicy policy, Clock clock) {
        return new Identity(new ChallengeCheck(policy, clock), LocalKey.parse(hexKey, SignerChoice.KEY));
    }

    /** A new private key, as 0x and 64 hex digits. */
    public static String randomKey() {
        return LocalKey.randomHex();
    }

    /** In its EIP-55 form. */
    public String address() {
        return signer.address();
    }

    public boolean needsPerson() {
        return signer instanceof PersonSigner;
    }

    /**
     * Checks the challenge, then has it signed (0x hex, v 27 or 28), without waiting for the network. The future fails
     * with a {@link SigningException}.
     *
     * <p>For a person it completes when {@link #submit} gets a good signature. It fails with {@code CHALLENGE_EXPIRED}
     * when the challenge runs out or another call replaces it. Cancelling it withdraws the challenge.
     */
    public CompletableFuture<String> sign(String message, String nonce) {
        try {
            return signer.sign(challenges.check(message, nonce, address()));
        } catch (SigningException e) {
            if (signer instanceof PersonSigner person) {
                person.withdraw();
            }
            return CompletableFuture.failedFuture(e);
        }
    }

    /** The challenge that waits for a person, if there is one. */
    public @Nullable PendingChallenge pending() {
        return signer instanceof PersonSigner person ? person.pending() : null;
    }

    /**
     * Takes a person's signature of the pending challenge.
     *
     * @throws SigningException {@code NO_CHALLENGE}; or, leaving the challenge pending, {@code INVALID_SIGNATURE}, or
     *     {@code CHALLENGE_EXPIRED} for a signature of an earlier one
     */
    public void submit(String signature) throws SigningException {
        if (!(signer instanceof PersonSigner person)) {
            throw PersonSigner.noChallenge();
        }
        person.submit(signature);
    }
}
