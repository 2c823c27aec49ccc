package a2g.sidecar.identity;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;
import org.web3j.crypto.Hash;
import org.web3j.utils.Numeric;

/** EIP-55 addresses. web3j's {@code Keys} has these too, but loading it installs a whole security provider. */
final class Addresses {
    private static final Pattern ADDRESS = Pattern.compile("0x[0-9a-fA-F]{40}");

    private Addresses() {}

    static String ofPublicKey(BigInteger publicKey) {
        byte[] hash = Hash.sha3(Numeric.toBytesPadded(publicKey, 64));
        return checksummed(HexFormat.of().formatHex(hash, 12, 32));
    }

    static boolean isEip55(String text) {
        return ADDRESS.matcher(text).matches() && checksummed(text.substring(2)).equals(text);
    }

    /** The EIP-55 form of 40 hex digits. */
    static String checksummed(String digits) {
        String lower = digits.toLowerCase(Locale.ROOT);
        String hash = HexFormat.of().formatHex(Hash.sha3(lower.getBytes(StandardCharsets.US_ASCII)));
        StringBuilder address = new StringBuilder("0x");
        for (int i = 0; i < lower.length(); i++) {
            address.append(hash.charAt(i) >= '8' ? Character.toUpperCase(lower.charAt(i)) : lower.charAt(i));
        }
        return address.toString();
    }
}
