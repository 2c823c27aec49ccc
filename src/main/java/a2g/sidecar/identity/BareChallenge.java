package a2g.sidecar.identity;

import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/** A challenge that is not EIP-4361. It names no site, so all that can be checked is that it is plain prose. */
final class BareChallenge {
    private static final int HASH_BYTES = 32;
    private static final Pattern HIDDEN = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}&&[^\\t\\r\\n]]");
    private static final Pattern HEX = Pattern.compile("0[xX]\\p{XDigit}*+|\\p{XDigit}{64}");

    /** Finding a hash that reads like this takes more than 2^70 tries. */
    private static final Pattern SIGN_IN_WORDS = Pattern.compile("(?is)(?=.*(?:sign|login|nonce))[a-z0-9 :.\\n]*+");

    private BareChallenge() {}

    /** Generous, since another site's parser, or a person's eye, may be so too. */
    static boolean claimsEip4361(String text) {
        String letters = Normalizer.normalize(text, Normalizer.Form.NFKD)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z]", "");
        return letters.contains("wantsyoutosignin");
    }

    static void check(String text) throws SigningException {
        if (text.isBlank() || HIDDEN.matcher(text).find()) {
            throw SigningException.refused("a bare challenge must be visible text, free of control characters.");
        }
        // Contracts take a signed 32-byte hash as consent to a transaction, and wallets read hex as the bytes it
        // spells.
        boolean mayBeHash = text.getBytes(StandardCharsets.UTF_8).length == HASH_BYTES
                && !SIGN_IN_WORDS.matcher(text).matches();
        if (mayBeHash || HEX.matcher(text.strip()).matches()) {
            throw SigningException.refused(
                    "a bare challenge in hex or of 32 bytes could be a transaction's hash. No setting admits it.");
        }
    }
}
