package a2g.sidecar.protocol.identity;

import java.math.BigInteger;
import org.springframework.boot.autoconfigure.preinitialize.BackgroundPreinitializer;

/** Loads Bouncy Castle while Spring starts. Its jar is signed, so the AOT cache leaves its classes out. */
public final class SigningPreinitializer implements BackgroundPreinitializer {
    @Override
    public void preinitialize() {
        // The key is a public constant, and signs nothing.
        new LocalKey(BigInteger.TWO, "The preinitializer");
    }
}
