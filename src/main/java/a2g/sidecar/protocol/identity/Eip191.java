package a2g.sidecar.protocol.identity;

import a2g.sidecar.protocol.identity.SigningException.Code;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.web3j.crypto.ECDSASignature;
import org.web3j.crypto.ECKeyPair;
import org.web3j.crypto.Keys;
import org.web3j.crypto.Sign;
import org.web3j.utils.Numeric;

/** Personal-message signatures, in the form that every verifier accepts: low s, and v of 27 or 28. */
final class Eip191 {
    static final BigInteger CURVE_ORDER = Sign.CURVE_PARAMS.getN();

    private static final Pattern SIGNATURE = Pattern.compile("(?i)(?:0x)?([0-9a-f]{64})([0-9a-f]{64})(0[01]|1[bc])");
    private static final int FIRST_V = 27;

    private Eip191() {}

    static String sign(byte[] message, ECKeyPair key) {
        Sign.SignatureData signed = Sign.signPrefixedMessage(message, key);
        return hex(new BigInteger(1, signed.getR()), new BigInteger(1, signed.getS()), signed.getV()[0] - FIRST_V);
    }

    /** Checks that the address signed the message, and returns the signature in that form. */
    static String verify(byte[] message, String signature, String address) throws SigningException {
        Matcher parts = SIGNATURE.matcher(signature.strip());
        if (!parts.matches()) {
            throw new SigningException(
                    Code.INVALID_SIGNATURE, "The signature must be 65 bytes in hex: r, s, and a v of 27, 28, 0 or 1.");
        }
        ECDSASignature given =
                new ECDSASignature(new BigInteger(parts.group(1), 16), new BigInteger(parts.group(2), 16));
        int parity = Integer.parseInt(parts.group(3), 16) % FIRST_V;
        if (!address.equals(signerOf(message, given, parity))) {
            throw new SigningException(
                    Code.INVALID_SIGNATURE,
                    "The signature is not by " + address + " over the exact text of the current challenge (EIP-191).");
        }
        // A custody service may give the high s. Changing it to the low one flips the parity.
        return hex(given.r, given.toCanonicalised().s, given.isCanonical() ? parity : 1 - parity);
    }

    static boolean isScalar(BigInteger value) {
        return value.signum() > 0 && value.compareTo(CURVE_ORDER) < 0;
    }

    private static @Nullable String signerOf(byte[] message, ECDSASignature signature, int parity) {
        if (!isScalar(signature.r) || !isScalar(signature.s)) {
            return null;
        }
        try {
            BigInteger publicKey = Sign.recoverFromSignature(parity, signature, Sign.getEthereumMessageHash(message));
            return publicKey == null ? null : Keys.toChecksumAddress(Keys.getAddress(publicKey));
        } catch (IllegalArgumentException notOnTheCurve) {
            return null;
        }
    }

    private static String hex(BigInteger r, BigInteger s, int parity) {
        return "0x"
                + Numeric.toHexStringNoPrefixZeroPadded(r, 64)
                + Numeric.toHexStringNoPrefixZeroPadded(s, 64)
                + HexFormat.of().toHexDigits((byte) (FIRST_V + parity));
    }
}
