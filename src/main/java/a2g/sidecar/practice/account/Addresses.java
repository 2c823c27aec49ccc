package a2g.sidecar.practice.account;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;
import org.web3j.crypto.Hash;
import org.web3j.utils.Numeric;

/** Wallet addresses in their EIP-55 form. web3j's own class for this installs a whole security provider. */
public final class Addresses {
    private Addresses() {}

    public static String of(BigInteger publicKey) {
        byte[] hash = Hash.sha3(Numeric.toBytesPadded(publicKey, 64));
        return checksummed("0x" + HexFormat.of().formatHex(hash, 12, 32));
    }

    static String checksummed(String address) {
        String digits = address.substring(2).toLowerCase(Locale.ROOT);
        String hash = HexFormat.of().formatHex(Hash.sha3(digits.getBytes(StandardCharsets.US_ASCII)));
        StringBuilder result = new StringBuilder("0x");
        for (int i = 0; i < digits.length(); i++) {
            result.append(hash.charAt(i) >= '8' ? Character.toUpperCase(digits.charAt(i)) : digits.charAt(i));
        }
        return result.toString();
    }
}
