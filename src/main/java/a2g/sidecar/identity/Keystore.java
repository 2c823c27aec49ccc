package a2g.sidecar.identity;

import a2g.sidecar.config.SettingException;
import a2g.sidecar.json.Json;
import a2g.sidecar.json.MalformedJsonException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import org.bouncycastle.crypto.StreamCipher;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.modes.SICBlockCipher;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;
import org.web3j.crypto.Hash;
import tools.jackson.databind.JsonNode;

/** A Web3 Secret Storage (V3) file. Errors name its fields and never quote it. */
final class Keystore {
    private static final int AES_BYTES = 16;

    private final KeyDerivation derivation;
    private final byte[] iv;
    private final byte[] ciphertext;
    private final byte[] mac;

    private Keystore(JsonNode crypto) {
        if (!"aes-128-ctr".equalsIgnoreCase(Json.string(crypto.get("cipher")))) {
            throw unusable("its cipher is not aes-128-ctr");
        }
        iv = bytes(crypto.path("cipherparams"), "iv", AES_BYTES, AES_BYTES);
        // Early clients dropped a key's leading zeros, and Java ones kept a sign byte.
        ciphertext = bytes(crypto, "ciphertext", 1, 33);
        mac = bytes(crypto, "mac", 32, 32);
        derivation = KeyDerivation.of(crypto);
    }

    static Keystore parse(String text) {
        JsonNode root;
        try {
            root = Json.parse(text);
        } catch (MalformedJsonException e) {
            throw unusable(e.getMessage() + " (for a plain hex key, set " + SignerChoice.KEY_FILE + ")");
        }
        JsonNode crypto = root.has("crypto") ? root.path("crypto") : root.path("Crypto");
        if (!crypto.isObject() || root.path("version").asInt(0) != 3) {
            throw unusable("it needs \"version\": 3 and a \"crypto\" object");
        }
        return new Keystore(crypto);
    }

    /** @param variable the setting that gave the password */
    LocalKey open(String password, String variable) {
        // geth derives from the password's bytes as typed, ethers from their NFKC form.
        String normalised = Normalizer.normalize(password, Normalizer.Form.NFKC);
        for (String spelling : new LinkedHashSet<>(List.of(password, normalised, password.strip()))) {
            byte[] derived = derivation.derive(spelling.getBytes(StandardCharsets.UTF_8));
            if (MessageDigest.isEqual(mac, macOf(derived))) {
                return new LocalKey(decrypt(derived), SignerChoice.KEYSTORE);
            }
        }
        throw new SettingException(variable + " does not open " + SignerChoice.KEYSTORE
                + ": the password is wrong or the file is damaged.");
    }

    private byte[] macOf(byte[] derived) {
        byte[] input = Arrays.copyOfRange(derived, AES_BYTES, 2 * AES_BYTES + ciphertext.length);
        System.arraycopy(ciphertext, 0, input, AES_BYTES, ciphertext.length);
        return Hash.sha3(input);
    }

    private BigInteger decrypt(byte[] derived) {
        StreamCipher aes = SICBlockCipher.newInstance(AESEngine.newInstance());
        aes.init(false, new ParametersWithIV(new KeyParameter(derived, 0, AES_BYTES), iv));
        byte[] key = new byte[ciphertext.length];
        aes.processBytes(ciphertext, 0, ciphertext.length, key, 0);
        return new BigInteger(1, key);
    }

    static byte[] bytes(JsonNode parent, String field, int min, int max) {
        String text = Json.string(parent.get(field));
        String digits = text == null ? "" : text.replaceFirst("^0[xX]", "");
        int length = digits.length() / 2;
        if (digits.length() % 2 != 0 || length < min || length > max || !digits.matches("[0-9a-fA-F]*")) {
            throw unusable("its " + field + " is not " + (min == max ? "" : min + " to ") + max + " bytes of hex");
        }
        return HexFormat.of().parseHex(digits);
    }

    static SettingException unusable(String why) {
        return new SettingException(SignerChoice.KEYSTORE + " is not a usable V3 keystore: " + why + ".");
    }
}
