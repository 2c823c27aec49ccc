package a2g.sidecar.protocol.identity;

import static a2g.sidecar.support.config.SettingText.given;

import a2g.sidecar.support.config.SettingException;
import a2g.sidecar.support.config.SettingText;
import a2g.sidecar.support.config.WalletSettings;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.web3j.crypto.Keys;

/** Finds the one way to sign that the settings ask for. */
final class SignerChoice {
    static final String KEY = "A2G_WALLET_PRIVATE_KEY";
    static final String KEY_FILE = "A2G_WALLET_PRIVATE_KEY_FILE";
    static final String KEYSTORE = "A2G_WALLET_KEYSTORE_FILE";
    static final String PASSWORD = "A2G_WALLET_KEYSTORE_PASSWORD";
    static final String PASSWORD_FILE = "A2G_WALLET_KEYSTORE_PASSWORD_FILE";
    static final String ADDRESS = "A2G_WALLET_ADDRESS";
    static final String ADDRESS_FILE = "A2G_WALLET_ADDRESS_FILE";
    static final String SIGNER_URL = "A2G_WALLET_SIGNER_URL";
    static final String SIGNER_METHOD = "A2G_WALLET_SIGNER_METHOD";
    static final String SIGNER_TOKEN = "A2G_WALLET_SIGNER_TOKEN";
    static final String THROWAWAY = "A2G_WALLET_THROWAWAY";

    private SignerChoice() {}

    static Signer from(WalletSettings settings, Clock clock) {
        refuseSeveral(settings);
        String address = address(settings);
        String url = given(settings.signerUrl());
        if (url != null) {
            if (address == null) {
                throw new SettingException(
                        SIGNER_URL + " needs " + ADDRESS + ", the account that the service signs for.");
            }
            return new CustodySigner(
                    url, given(settings.signerToken()), given(settings.signerMethod()), address, CustodySigner.TIMEOUT);
        }
        if (settings.throwaway() && address != null) {
            throw new SettingException(THROWAWAY + " makes a new address at each start. Unset it or " + ADDRESS + ".");
        }
        LocalKey key = localKey(settings);
        if (key == null) {
            return person(settings, address, clock);
        }
        if (address != null && !address.equals(key.address())) {
            throw new SettingException(
                    ADDRESS + " is not the key's address, which is " + key.address() + ". Correct it or unset it.");
        }
        return key;
    }

    private static void refuseSeveral(WalletSettings settings) {
        List<String> set = new ArrayList<>();
        addIfGiven(set, KEY, settings.privateKey());
        addIfGiven(set, KEY_FILE, settings.privateKeyFile());
        addIfGiven(set, KEYSTORE, settings.keystoreFile());
        addIfGiven(set, SIGNER_URL, settings.signerUrl());
        if (settings.throwaway()) {
            set.add(THROWAWAY);
        }
        if (set.size() > 1) {
            throw new SettingException(String.join(" and ", set) + " each give a way to sign. Set only one.");
        }
    }

    private static void addIfGiven(List<String> variables, String variable, @Nullable String value) {
        if (given(value) != null) {
            variables.add(variable);
        }
    }

    private static @Nullable LocalKey localKey(WalletSettings settings) {
        String key = settings.throwaway() ? LocalKey.randomHex() : given(settings.privateKey());
        if (key != null) {
            return LocalKey.parse(key, KEY);
        }
        String keyFile = given(settings.privateKeyFile());
        if (keyFile != null) {
            return LocalKey.parse(SettingText.ofSecretFile(keyFile, KEY_FILE), KEY_FILE);
        }
        String keystoreFile = given(settings.keystoreFile());
        return keystoreFile == null
                ? null
                : open(Keystore.parse(SettingText.ofSecretFile(keystoreFile, KEYSTORE)), settings);
    }

    private static LocalKey open(Keystore keystore, WalletSettings settings) {
        String password = settings.keystorePassword();
        String passwordFile = given(settings.keystorePasswordFile());
        if (passwordFile == null) {
            if (password == null) {
                throw new SettingException(
                        KEYSTORE + " needs " + PASSWORD + " (which may be empty) or " + PASSWORD_FILE + ".");
            }
            return keystore.open(password, PASSWORD);
        }
        if (password != null && !password.isEmpty()) {
            throw new SettingException(PASSWORD + " and " + PASSWORD_FILE + " are both set. Set only one.");
        }
        String firstLine = SettingText.ofSecretFile(passwordFile, PASSWORD_FILE)
                .lines()
                .findFirst()
                .orElse("");
        return keystore.open(firstLine, PASSWORD_FILE);
    }

    private static PersonSigner person(WalletSettings settings, @Nullable String address, Clock clock) {
        // A token or a password on its own is a mistake in the settings. Waiting for a person would hide it.
        if (given(settings.signerToken()) != null) {
            throw new SettingException(SIGNER_TOKEN + " is set without " + SIGNER_URL + ". Set both or neither.");
        }
        if (given(settings.keystorePassword()) != null || given(settings.keystorePasswordFile()) != null) {
            throw new SettingException("A keystore password is set without " + KEYSTORE + ". Set both or neither.");
        }
        if (address == null) {
            throw new SettingException("No wallet is set. Set one of " + KEY + ", " + KEY_FILE + ", " + KEYSTORE
                    + " or " + SIGNER_URL + ", or " + ADDRESS + " alone for a person to sign.");
        }
        return new PersonSigner(address, clock);
    }

    private static @Nullable String address(WalletSettings settings) {
        String text = given(settings.address());
        String file = given(settings.addressFile());
        if (text != null && file != null) {
            throw new SettingException(ADDRESS + " and " + ADDRESS_FILE + " are both set. Set only one.");
        }
        if (file != null) {
            return address(Objects.requireNonNullElse(given(SettingText.ofFile(file, ADDRESS_FILE)), ""), ADDRESS_FILE);
        }
        return text == null ? null : address(text, ADDRESS);
    }

    private static String address(String text, String variable) {
        Matcher parts = Pattern.compile("(?:0[xX])?([0-9a-f]{40}|[0-9A-F]{40}|([0-9a-fA-F]{40}))")
                .matcher(text);
        if (!parts.matches()) {
            throw new SettingException(variable + " must give an Ethereum address: 0x and 40 hex digits.");
        }
        String address = Keys.toChecksumAddress(parts.group(1));
        String mixedCase = parts.group(2);
        if (mixedCase != null && !address.endsWith(mixedCase)) {
            throw new SettingException(variable + " fails its EIP-55 checksum. Copy it from the wallet again.");
        }
        return address;
    }
}
