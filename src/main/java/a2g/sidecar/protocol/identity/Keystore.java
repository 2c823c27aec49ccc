package a2g.sidecar.protocol.identity;

import a2g.sidecar.support.config.SettingException;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import java.text.Normalizer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import org.web3j.crypto.Wallet;
import org.web3j.crypto.WalletFile;
import org.web3j.crypto.exception.CipherException;
import tools.jackson.databind.JsonNode;

/**
 * A Web3 Secret Storage (V3) file. web3j decrypts it, after its cost in time and memory is checked here. Errors name its
 * fields and never quote it.
 */
final class Keystore {
    private static final String CIPHER = "aes-128-ctr";
    private static final String PRF = "hmac-sha256";
    private static final int MAX_SALT_BYTES = 1024;
    private static final int MAX_PBKDF2_ROUNDS = 10_000_000;

    /** The limit on n * r * p: eight times a standard keystore's. */
    private static final int MAX_SCRYPT_WORK = 1 << 24;

    private static final int MAX_SCRYPT_R_AND_P = 64;

    private final WalletFile file = new WalletFile();

    private Keystore(JsonNode json) {
        if (!CIPHER.equalsIgnoreCase(Json.string(json.get("cipher")))) {
            throw unusable("its cipher is not " + CIPHER);
        }
        WalletFile.Crypto crypto = new WalletFile.Crypto();
        crypto.setCipher(CIPHER);
        crypto.setCipherparams(new WalletFile.CipherParams());
        crypto.getCipherparams().setIv(hex(json.path("cipherparams"), "iv", 16, 16));
        // Early clients dropped a key's leading zeros, and Java ones kept a sign byte.
        crypto.setCiphertext(hex(json, "ciphertext", 1, 33));
        crypto.setMac(hex(json, "mac", 32, 32));
        crypto.setKdf(json.path("kdf").asString("").toLowerCase(Locale.ROOT));
        switch (crypto.getKdf()) {
            case "scrypt" -> crypto.setKdfparams(scrypt(json.path("kdfparams")));
            case "pbkdf2" -> crypto.setKdfparams(pbkdf2(json.path("kdfparams")));
            default -> throw unusable("its kdf is neither scrypt nor pbkdf2");
        }
        file.setVersion(3);
        file.setCrypto(crypto);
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
            Object derivation = file.getCrypto().getKdfparams();
            if (derivation instanceof WalletFile.ScryptKdfParams scrypt) {
                requireHeap(128L * scrypt.getN() * scrypt.getR());
            }
            try {
                return new LocalKey(Wallet.decrypt(spelling, file).getPrivateKey(), SignerChoice.KEYSTORE);
            } catch (CipherException wrongPassword) {
                // The next spelling may open it.
            }
        }
        throw new SettingException(variable + " does not open " + SignerChoice.KEYSTORE
                + ": the password is wrong or the file is damaged.");
    }

    private static WalletFile.Aes128CtrKdfParams pbkdf2(JsonNode json) {
        if (!PRF.equalsIgnoreCase(Json.string(json.get("prf")))) {
            throw unusable("its prf is not " + PRF);
        }
        WalletFile.Aes128CtrKdfParams parameters = new WalletFile.Aes128CtrKdfParams();
        parameters.setPrf(PRF);
        parameters.setC(count(json, "c", MAX_PBKDF2_ROUNDS));
        parameters.setSalt(hex(json, "salt", 1, MAX_SALT_BYTES));
        return parameters;
    }

    private static WalletFile.ScryptKdfParams scrypt(JsonNode json) {
        int n = count(json, "n", MAX_SCRYPT_WORK);
        int r = count(json, "r", MAX_SCRYPT_R_AND_P);
        int p = count(json, "p", MAX_SCRYPT_R_AND_P);
        if (n < 2 || Integer.bitCount(n) != 1 || (r == 1 && n >= 1 << 16)) {
            throw unusable("RFC 7914 wants a scrypt n that is a power of 2, and below 65536 where r is 1");
        }
        if ((long) n * r * p > MAX_SCRYPT_WORK) {
            throw unusable("its scrypt n * r * p is over " + MAX_SCRYPT_WORK);
        }
        WalletFile.ScryptKdfParams parameters = new WalletFile.ScryptKdfParams();
        parameters.setN(n);
        parameters.setR(r);
        parameters.setP(p);
        parameters.setSalt(hex(json, "salt", 1, MAX_SALT_BYTES));
        // A keystore uses only the first 32 derived bytes, and they do not depend on its own dklen.
        parameters.setDklen(32);
        return parameters;
    }

    /** Checked first, since a JVM may be set to exit at the first OutOfMemoryError. */
    private static void requireHeap(long tableBytes) {
        Runtime jvm = Runtime.getRuntime();
        // The garbage collector cannot use every byte of the heap.
        long wanted = tableBytes + tableBytes / 6;
        if (wanted + heapInUse() <= jvm.maxMemory()) {
            return;
        }
        System.gc();
        long needed = wanted + heapInUse();
        if (needed > jvm.maxMemory()) {
            // Some collectors keep up to a ninth of -Xmx back from maxMemory.
            long advised = (((needed + needed / 8) >> 20) / 32 + 1) * 32;
            throw new SettingException(
                    SignerChoice.KEYSTORE + " needs about " + advised + " MB of heap to open, and this"
                            + " JVM has " + (jvm.maxMemory() >> 20) + " MB. Start it with -Xmx" + advised
                            + "m, or raise the container's memory limit.");
        }
    }

    private static long heapInUse() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private static int count(JsonNode parameters, String field, int max) {
        int value = parameters.path(field).asInt(0);
        if (value < 1 || value > max) {
            throw unusable("its kdfparams." + field + " is not a number from 1 to " + max);
        }
        return value;
    }

    private static String hex(JsonNode parent, String field, int minBytes, int maxBytes) {
        String text = Json.string(parent.get(field));
        String digits = text == null ? "" : text.replaceFirst("^0[xX]", "");
        if (!digits.matches("(?:[0-9a-fA-F]{2}){" + minBytes + "," + maxBytes + "}+")) {
            throw unusable("its " + field + " is not " + (minBytes == maxBytes ? "" : minBytes + " to ") + maxBytes
                    + " bytes of hex");
        }
        return digits;
    }

    private static SettingException unusable(String why) {
        return new SettingException(SignerChoice.KEYSTORE + " is not a usable V3 keystore: " + why + ".");
    }
}
