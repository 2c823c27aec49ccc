package a2g.sidecar.house.account;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.SignatureException;
import java.util.Arrays;
import org.web3j.crypto.Keys;
import org.web3j.crypto.Sign;
import org.web3j.utils.Numeric;

/** An EIP-4361 message that the house has asked a wallet to sign. */
public record Challenge(String address, String nonce, String message, long expiresAt) {

    /** Checks an EIP-191 signature. The curve arithmetic reads the system's entropy, so keep it off the event loop. */
    public boolean signedBy(String signature) {
        if (!signature.matches("(0x)?\\p{XDigit}{130}")) {
            return false;
        }
        byte[] bytes = Numeric.hexStringToByteArray(signature);
        // Some wallets give the recovery id as 0 or 1, not 27 or 28.
        byte v = (byte) (bytes[64] < 27 ? bytes[64] + 27 : bytes[64]);
        Sign.SignatureData parts =
                new Sign.SignatureData(v, Arrays.copyOfRange(bytes, 0, 32), Arrays.copyOfRange(bytes, 32, 64));
        try {
            BigInteger key = Sign.signedPrefixedMessageToKey(message.getBytes(StandardCharsets.UTF_8), parts);
            return address.equals(Keys.toChecksumAddress(Keys.getAddress(key)));
        } catch (SignatureException | RuntimeException e) {
            // web3j throws several unchecked types for numbers that are on no curve.
            return false;
        }
    }
}
