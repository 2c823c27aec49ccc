package a2g.sidecar.house.account;

import java.nio.ByteBuffer;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.UUID;

/** Unguessable ids. The generator is seeded when this is made, so that using it never reads a device. */
public final class RandomIds {
    private final SecureRandom random;

    public RandomIds() {
        try {
            random = SecureRandom.getInstance("DRBG");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has DRBG", e);
        }
        random.nextBytes(new byte[1]);
    }

    public String hex(int bytes) {
        return HexFormat.of().formatHex(next(bytes));
    }

    /** A version 4 UUID. */
    public UUID uuid() {
        ByteBuffer bits = ByteBuffer.wrap(next(16));
        return new UUID((bits.getLong() & ~0xF000L) | 0x4000L, (bits.getLong() >>> 2) | Long.MIN_VALUE);
    }

    private byte[] next(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }
}
