package a2g.sidecar.protocol.identity;

import static a2g.sidecar.protocol.identity.SigningException.refused;

import a2g.sidecar.support.config.SettingException;
import a2g.sidecar.support.config.SettingText;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs before any signer. It accepts only a current sign-in to this server for this wallet. */
final class ChallengeCheck {
    static final int MAX_BYTES = 8 * 1024;
    static final Duration SKEW = Duration.ofMinutes(5);

    private static final int MAX_QUOTED = 80;
    private static final int HASH_BYTES = 32;
    private static final Pattern HIDDEN = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}&&[^\\t\\r\\n]]");
    private static final Pattern HEX = Pattern.compile("0[xX]\\p{XDigit}*+|\\p{XDigit}{64}");

    /** 32 bytes that match this are safe to sign: finding a hash that does takes more than 2^70 tries. */
    private static final Pattern SIGN_IN_WORDS = Pattern.compile("(?is)(?=.*(?:sign|login|nonce))[a-z0-9 :.\\n]*+");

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
        String extra = SettingText.given(policy.expectedDomain());
        server = domain(url.getScheme() + "://" + url.getRawAuthority(), "A2G_SERVER_URL");
        expected = extra == null ? null : domain(extra.replaceFirst("/$", ""), "A2G_AUTH_EXPECTED_DOMAIN");
        allowBare = policy.allowBare();
        this.clock = clock;
    }

    Passed check(String message, String nonce, String address) throws SigningException {
        if (message.length() > MAX_BYTES || message.getBytes(StandardCharsets.UTF_8).length > MAX_BYTES) {
            throw refused("it is longer than " + MAX_BYTES + " bytes.");
        }
        if (!claimsEip4361(message)) {
            if (!allowBare) {
                throw refused("it is a bare text, not an EIP-4361 (SIWE) message, so it could be meant for any site."
                        + " If you trust this server, set A2G_AUTH_ALLOW_BARE_CHALLENGE=true.");
            }
            checkBare(message);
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

    /** Ignores case, spacing and accents, since another site's parser or a person may overlook them too. */
    private static boolean claimsEip4361(String text) {
        String letters = Normalizer.normalize(text, Normalizer.Form.NFKD)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z]", "");
        return letters.contains("wantsyoutosignin");
    }

    /** A challenge that is not EIP-4361 names no site, so the only check is that it is plain text. */
    private static void checkBare(String text) throws SigningException {
        if (text.isBlank() || HIDDEN.matcher(text).find()) {
            throw refused("a bare challenge must be visible text, free of control characters.");
        }
        // Contracts take a signed 32-byte hash as consent to a transaction, and wallets sign hex as raw bytes.
        boolean mayBeHash = text.getBytes(StandardCharsets.UTF_8).length == HASH_BYTES
                && !SIGN_IN_WORDS.matcher(text).matches();
        if (mayBeHash || HEX.matcher(text.strip()).matches()) {
            throw refused(
                    "a bare challenge in hex or of 32 bytes could be a transaction's hash. No setting admits it.");
        }
    }

    private void checkDomain(SiweMessage siwe) throws SigningException {
        if (server.isNamedBy(siwe.domain()) || (expected != null && expected.isNamedBy(siwe.domain()))) {
            return;
        }
        // Safe to quote: the grammar allows only visible ASCII here.
        String site = siwe.site().length() > MAX_QUOTED ? siwe.site().substring(0, MAX_QUOTED) + "..." : siwe.site();
        throw refused("its domain is \"" + site + "\", which is not that of A2G_SERVER_URL, so it could be a sign-in to"
                + " another site. If that domain is this server's own, set A2G_AUTH_EXPECTED_DOMAIN to it.");
    }

    private void checkTimes(SiweMessage siwe) throws SigningException {
        Instant now = clock.instant();
        if (siwe.expirationTime() != null && !siwe.expirationTime().isAfter(now.minus(SKEW))) {
            throw outsideValidity("it expired at " + siwe.expirationTime(), now);
        }
        if (siwe.notBefore() != null && siwe.notBefore().isAfter(now.plus(SKEW))) {
            throw outsideValidity("it is not valid before " + siwe.notBefore(), now);
        }
        if (siwe.issuedAt().isAfter(now.plus(SKEW))) {
            throw outsideValidity("it is issued in the future, at " + siwe.issuedAt(), now);
        }
    }

    private static SigningException outsideValidity(String why, Instant now) {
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
