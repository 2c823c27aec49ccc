package a2g.sidecar.identity;

import a2g.sidecar.config.SettingException;
import a2g.sidecar.json.Json;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.PKCS5S2ParametersGenerator;
import org.bouncycastle.crypto.generators.SCrypt;
import org.bouncycastle.crypto.params.KeyParameter;
import tools.jackson.databind.JsonNode;

/** A keystore's way from password to key, with its cost in time and memory judged before any is spent. */
@FunctionalInterface
interface KeyDerivation {
    /** The first 32 bytes are all that a keystore uses, and they do not depend on its {@code dklen}. */
    int KEY_BYTES = 32;

    int MAX_SALT_BYTES = 1024;
    int MAX_PBKDF2_ROUNDS = 10_000_000;

    /** Of n * r * p: eight times a standard keystore's. */
    int MAX_SCRYPT_WORK = 1 << 24;

    int MAX_SCRYPT_R_AND_P = 64;

    byte[] derive(byte[] password);

    static KeyDerivation of(JsonNode crypto) {
        String kdf = Json.string(crypto.get("kdf"));
        JsonNode parameters = crypto.path("kdfparams");
        if ("scrypt".equalsIgnoreCase(kdf)) {
            return scrypt(parameters);
        }
        if ("pbkdf2".equalsIgnoreCase(kdf)) {
            return pbkdf2(parameters);
        }
        throw Keystore.unusable("its kdf is neither scrypt nor pbkdf2");
    }

    private static KeyDerivation pbkdf2(JsonNode parameters) {
        if (!"hmac-sha256".equalsIgnoreCase(Json.string(parameters.get("prf")))) {
            throw Keystore.unusable("its prf is not hmac-sha256");
        }
        int rounds = count(parameters, "c", MAX_PBKDF2_ROUNDS);
        byte[] salt = Keystore.bytes(parameters, "salt", 1, MAX_SALT_BYTES);
        return password -> {
            PKCS5S2ParametersGenerator generator = new PKCS5S2ParametersGenerator(new SHA256Digest());
            generator.init(password, salt, rounds);
            return ((KeyParameter) generator.generateDerivedParameters(KEY_BYTES * Byte.SIZE)).getKey();
        };
    }

    private static KeyDerivation scrypt(JsonNode parameters) {
        int n = count(parameters, "n", MAX_SCRYPT_WORK);
        int r = count(parameters, "r", MAX_SCRYPT_R_AND_P);
        int p = count(parameters, "p", MAX_SCRYPT_R_AND_P);
        if (n < 2 || Integer.bitCount(n) != 1 || (r == 1 && n >= 1 << 16)) {
            throw Keystore.unusable("RFC 7914 wants a scrypt n that is a power of 2, and below 65536 where r is 1");
        }
        if ((long) n * r * p > MAX_SCRYPT_WORK) {
            throw Keystore.unusable("its scrypt n * r * p is over " + MAX_SCRYPT_WORK);
        }
        byte[] salt = Keystore.bytes(parameters, "salt", 1, MAX_SALT_BYTES);
        return password -> {
            requireHeap(128L * n * r);
            return SCrypt.generate(password, salt, n, r, p, KEY_BYTES);
        };
    }

    /** Asked beforehand, since a JVM may be set to exit at the first OutOfMemoryError. */
    private static void requireHeap(long tableBytes) {
        Runtime jvm = Runtime.getRuntime();
        // A collector cannot fill its regions to the brim.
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
            throw Keystore.unusable("its kdfparams." + field + " is not a number from 1 to " + max);
        }
        return value;
    }
}
