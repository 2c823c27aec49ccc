package a2g.sidecar.identity;

import static a2g.sidecar.identity.SigningException.refused;

import a2g.sidecar.config.SettingException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Stands before every signer, and passes only this server's sign-in for this wallet, now. */
final class ChallengeCheck {
    static final int MAX_BYTES = 8 * 1024;
    static final Duration SKEW = Duration.ofMinutes(5);

    private static final int MAX_QUOTED = 80;

    /** A challenge that may be signed. */
    record Passed(String message, @Nullable Instant expirationTime) {
        byte[] bytes() {
            return message.getBytes(StandardCharsets.UTF_8);
        }
    }

    private final Domain server;
    private final @Nullable Domain expected;
    private final boolean allowBare;
    private final Clock clock;

    ChallengeCheck(ChallengePolicy policy, Clock clock) {
        // Not getHost, which is null for a name with an underscore.
        URI url = policy.server();
        String further = SettingText.given(policy.expectedDomain());
        server = domain(url.getScheme() + "://" + url.getRawAuthority(), "A2G_SERVER_URL");
        expected = further == null ? null : domain(further.replaceFirst("/$", ""), "A2G_AUTH_EXPECTED_DOMAIN");
        allowBare = policy.allowBare();
        this.clock = clock;
    }

    Passed admit(String message, String nonce, String address) throws SigningException {
        if (message.length() > MAX_BYTES || message.getBytes(StandardCharsets.UTF_8).length > MAX_BYTES) {
            throw refused("it is longer than " + MAX_BYTES + " bytes.");
        }
        if (!BareChallenge.claimsEip4361(message)) {
            if (!allowBare) {
                throw refused("it is a bare text, not an EIP-4361 (SIWE) message, so it could be meant for any site."
                        + " If you trust this server, set A2G_AUTH_ALLOW_BARE_CHALLENGE=true.");
            }
            BareChallenge.check(message);
            return new Passed(message, null);
        }
        SiweMessage siwe = SiweMessage.parse(message);
        checkDomain(siwe);
        if (!siwe.address().equals(address)) {
            throw refused("it is for the address " + siwe.address() + ", and ours is " + address + ".");
        }
        if (!siwe.nonce().equals(nonce)) {
            throw refused("its nonce is not the one that the server gave beside it.");
        }
        checkTimes(siwe);
        return new Passed(message, siwe.expirationTime());
    }

    private void checkDomain(SiweMessage siwe) throws SigningException {
        if (server.isNamedBy(siwe.domain()) || (expected != null && expected.isNamedBy(siwe.domain()))) {
            return;
        }
        // The grammar has left only visible ASCII in it.
        String site = siwe.site().length() > MAX_QUOTED ? siwe.site().substring(0, MAX_QUOTED) + "..." : siwe.site();
        throw refused("its domain is \"" + site + "\", which is not that of A2G_SERVER_URL, so it could be a sign-in to"
                + " another site. If that domain is this server's own, set A2G_AUTH_EXPECTED_DOMAIN to it.");
    }

    private void checkTimes(SiweMessage siwe) throws SigningException {
        Instant now = clock.instant();
        if (siwe.expirationTime() != null && !siwe.expirationTime().isAfter(now.minus(SKEW))) {
            throw untimely("it expired at " + siwe.expirationTime(), now);
        }
        if (siwe.notBefore() != null && siwe.notBefore().isAfter(now.plus(SKEW))) {
            throw untimely("it is not valid before " + siwe.notBefore(), now);
        }
        if (siwe.issuedAt().isAfter(now.plus(SKEW))) {
            throw untimely("it is issued in the future, at " + siwe.issuedAt(), now);
        }
    }

    private static SigningException untimely(String why, Instant now) {
        return refused(why + ", and our clock says " + Instant.ofEpochSecond(now.getEpochSecond()) + ", over "
                + SKEW.toMinutes() + " minutes outside its validity. Check this machine's clock and the server's.");
    }

    private static Domain domain(String text, String variable) {
        Domain domain = Domain.parse(text);
        if (domain == null) {
            throw new SettingException(
                    variable + " must name a host in ASCII, with an optional port, such as casino.example:8443.");
        }
        return domain;
    }
}
