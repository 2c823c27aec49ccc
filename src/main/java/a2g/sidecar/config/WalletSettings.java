package a2g.sidecar.config;

import org.jspecify.annotations.Nullable;

/** The {@code a2g.wallet.*} settings, as given. An empty value counts as unset, except for the password. */
public record WalletSettings(
        @Nullable String privateKey,
        @Nullable String privateKeyFile,
        @Nullable String keystoreFile,
        @Nullable String keystorePassword,
        @Nullable String keystorePasswordFile,
        @Nullable String address,
        @Nullable String addressFile,
        @Nullable String signerUrl,
        @Nullable String signerMethod,
        @Nullable String signerToken,
        boolean throwaway) {

    /** Shows no value at all: a key may have been pasted into any of them. */
    @Override
    public String toString() {
        return "WalletSettings[hidden]";
    }
}
