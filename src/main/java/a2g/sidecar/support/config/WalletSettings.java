package a2g.sidecar.support.config;

import org.jspecify.annotations.Nullable;

/**
 * How to sign in, as given; {@code identity} validates it. An empty value counts as unset, except for the password.
 *
 * @param privateKey Private key as 64 hex digits, with or without 0x.
 * @param privateKeyFile File that holds the private key.
 * @param keystoreFile V3 keystore that holds the private key.
 * @param keystorePassword Password of the keystore, which may be empty.
 * @param keystorePasswordFile File whose first line is the keystore's password.
 * @param address Address of the wallet. With no key and no signer, a person signs through the API.
 * @param addressFile File that holds the address.
 * @param signerUrl JSON-RPC URL of a service that signs.
 * @param signerMethod JSON-RPC method with which that service signs.
 * @param signerToken Bearer token for that service.
 * @param throwaway Whether to make a new random key at each start, for a practice house.
 */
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
