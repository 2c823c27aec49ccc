package a2g.sidecar.protocol.identity;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An RFC 3986 authority with an optional scheme: who asks for a sign-in.
 *
 * @param host normalised, so that equal hosts are equal strings
 */
record Domain(@Nullable String scheme, boolean hasUser, String host, int port) {
    private static final int NO_PORT = -1;
    private static final Pattern GRAMMAR = Pattern.compile("(?:([A-Za-z][A-Za-z0-9+.-]*+)://)?"
            + "([\\w.~%!$&'()*+,;=:-]*+@)?"
            + "([\\w.~%!$&'()*+,;=-]++|\\[[0-9A-Fa-f]*+:[0-9A-Fa-f:.]++])"
            + "(?::([0-9]{1,5})?)?");

    /** Null if the text is not an authority. */
    static @Nullable Domain parse(String text) {
        Matcher parts = GRAMMAR.matcher(text.toLowerCase(Locale.ROOT));
        // The original must match too, since lower-casing turns the Kelvin sign into a k.
        if (!parts.matches() || !GRAMMAR.matcher(text).matches()) {
            return null;
        }
        String host = parts.group(3);
        if (host.startsWith("[")) {
            try {
                // A literal in brackets is parsed, never looked up.
                host = "[" + InetAddress.getByName(host).getHostAddress() + "]";
            } catch (UnknownHostException notAnAddress) {
                return null;
            }
        }
        String port = parts.group(4);
        return new Domain(
                parts.group(1), parts.group(2) != null, host, port == null ? NO_PORT : Integer.parseInt(port));
    }

    /** Whether a challenge's domain means this one. It may leave out the scheme and the port, but not change them. */
    boolean isNamedBy(Domain claimed) {
        // A server that is reached over plain HTTP behind a TLS proxy still calls itself https.
        boolean schemeFits = claimed.scheme == null
                || claimed.scheme.equals("https")
                || (claimed.scheme.equals("http") && !"https".equals(scheme));
        int defaultPort = "http".equals(scheme) ? 80 : 443;
        boolean portFits = claimed.port == NO_PORT || claimed.port == (port == NO_PORT ? defaultPort : port);
        return !claimed.hasUser && host.equals(claimed.host) && schemeFits && portFits;
    }
}
