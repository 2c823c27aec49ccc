package a2g.sidecar.protocol.identity;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.web3j.crypto.Keys;

/**
 * The fields of an EIP-4361 message that {@link ChallengeCheck} needs. The others must fit the grammar, and are dropped.
 *
 * @param site the domain as written, with its scheme if it has one
 */
record SiweMessage(
        String site,
        Domain domain,
        String address,
        String nonce,
        Instant issuedAt,
        @Nullable Instant expirationTime,
        @Nullable Instant notBefore) {

    private static final String HEADER = " wants you to sign in with your Ethereum account:";
    private static final Pattern DATE_TIME = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d[Tt](?:[01]\\d|2[0-3]):\\d\\d:\\d\\d)(?:(\\.\\d{1,9})\\d*+)?([Zz]|[+-]\\d\\d:\\d\\d)");

    /** Any visible character. The grammar allows only ASCII, but says that its aim is to keep line breaks out. */
    private static final Pattern STATEMENT = Pattern.compile("[^\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]*+");

    private static final Pattern URI_CHARACTERS = Pattern.compile("[\\w.~%!$&'()*+,;=:@/?#\\[\\]-]++");

    static SiweMessage parse(String text) throws SigningException {
        Lines lines = new Lines(text);
        String header = lines.take("", "\"<domain>" + HEADER + "\"", line -> line.endsWith(HEADER));
        String site = header.substring(0, header.length() - HEADER.length());
        Domain domain = Domain.parse(site);
        if (domain == null) {
            throw lines.expected("headed by a domain (an RFC 3986 authority)");
        }
        String address = lines.take("", "an address in its EIP-55 form", SiweMessage::isEip55);
        lines.takeEmpty();
        if (!lines.nextIsLastEmptyOne()) {
            lines.take("", "a statement in visible characters", STATEMENT.asMatchPredicate());
        }
        lines.takeEmpty();
        lines.take("URI: ", "an RFC 3986 URI", SiweMessage::isUri);
        lines.take("Version: ", "1", "1"::equals);
        lines.take("Chain ID: ", "a number", value -> value.matches("[0-9]++"));
        String nonce =
                lines.take("Nonce: ", "8 or more letters and digits", value -> value.matches("[A-Za-z0-9]{8,}+"));
        Instant issuedAt = time(lines, "Issued At: ");
        Instant expirationTime = optionalTime(lines, "Expiration Time: ");
        Instant notBefore = optionalTime(lines, "Not Before: ");
        if (lines.nextStartsWith("Request ID: ")) {
            lines.take("Request ID: ", "URI path characters", value -> value.matches("[\\w.~%!$&'()*+,;=:@-]*+"));
        }
        if (lines.nextStartsWith("Resources:")) {
            lines.take("Resources:", "nothing more", String::isEmpty);
            while (lines.nextStartsWith("- ")) {
                lines.take("- ", "an RFC 3986 URI", SiweMessage::isUri);
            }
        }
        lines.takeEnd();
        return new SiweMessage(site, domain, address, nonce, issuedAt, expirationTime, notBefore);
    }

    private static @Nullable Instant optionalTime(Lines lines, String label) throws SigningException {
        return lines.nextStartsWith(label) ? time(lines, label) : null;
    }

    private static Instant time(Lines lines, String label) throws SigningException {
        Matcher parts = DATE_TIME.matcher(lines.take(label, "an RFC 3339 time", DATE_TIME.asMatchPredicate()));
        try {
            // The grammar allows digits beyond the nanosecond.
            return Instant.parse(parts.replaceFirst("$1$2$3"));
        } catch (DateTimeParseException e) {
            throw lines.expected("a date and time that exist");
        }
    }

    private static boolean isEip55(String text) {
        return text.matches("0x[0-9a-fA-F]{40}") && Keys.toChecksumAddress(text).equals(text);
    }

    private static boolean isUri(String text) {
        try {
            return URI_CHARACTERS.matcher(text).matches() && new URI(text).isAbsolute();
        } catch (URISyntaxException e) {
            return false;
        }
    }

    /** A cursor over the lines, which only LF separates. */
    private static final class Lines {
        private final String[] lines;
        private int taken;

        Lines(String text) {
            lines = text.split("\n", -1);
        }

        boolean nextStartsWith(String label) {
            return taken < lines.length && lines[taken].startsWith(label);
        }

        boolean nextIsLastEmptyOne() {
            return taken + 1 < lines.length && lines[taken].isEmpty() && !lines[taken + 1].isEmpty();
        }

        /** Gives what follows the label. */
        String take(String label, String description, Predicate<String> valid) throws SigningException {
            String value = nextStartsWith(label) ? lines[taken].substring(label.length()) : null;
            taken++;
            if (value == null || !valid.test(value)) {
                throw expected(label.isEmpty() ? description : "\"" + label + "\" and " + description);
            }
            return value;
        }

        void takeEmpty() throws SigningException {
            take("", "empty", String::isEmpty);
        }

        void takeEnd() throws SigningException {
            if (taken < lines.length) {
                taken++;
                throw expected("an optional field in its order, or absent");
            }
        }

        /** The refusal for the line that was taken last. */
        SigningException expected(String what) {
            return SigningException.refused("it breaks the EIP-4361 (SIWE) grammar: line " + taken + " must be " + what
                    + ". Only the server can put this right.");
        }
    }
}
