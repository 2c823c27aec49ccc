package a2g.sidecar.protocol.identity;

import a2g.sidecar.support.config.SettingException;
import a2g.sidecar.support.config.SettingText;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.util.BigIntegers;
import org.web3j.crypto.ECKeyPair;
import org.web3j.crypto.Keys;
import org.web3j.utils.Numeric;

/** A private key held in this process. */
final class LocalKey implements Signer {
    private static final Pattern KEY = Pattern.compile("(?:0[xX])?([0-9a-fA-F]{64})");

    private final ECKeyPair pair;
    private final String address;

    /** @param variable the setting that an error names */
    LocalKey(BigInteger key, String variable) {
        if (!Eip191.isScalar(key)) {
            throw new SettingException(variable + " does not give a secp256k1 key: it is zero or too large.");
        }
        pair = ECKeyPair.create(key);
        address = Keys.toChecksumAddress(Keys.getAddress(pair));
    }

    static LocalKey parse(String text, String variable) {
        String given = SettingText.unwrapped(text);
        Matcher key = KEY.matcher(given);
        if (!key.matches()) {
            String hint = given.startsWith("{") ? " For a JSON keystore, set " + SignerChoice.KEYSTORE + "." : "";
            throw new SettingException(variable + " must give a private key: 64 hex digits, 0x optional." + hint);
        }
        return new LocalKey(new BigInteger(key.group(1), 16), variable);
    }

    static String randomHex() {
        BigInteger key = BigIntegers.createRandomInRange(
                BigInteger.ONE, Eip191.CURVE_ORDER.subtract(BigInteger.ONE), new SecureRandom());
        return Numeric.toHexStringWithPrefixZeroPadded(key, 64);
    }

    @Override
    public String address() {
        return address;
    }

    @Override
    public CompletableFuture<String> sign(ChallengeCheck.Passed challenge) {
        return CompletableFuture.completedFuture(Eip191.sign(challenge.bytes(), pair));
    }
}
