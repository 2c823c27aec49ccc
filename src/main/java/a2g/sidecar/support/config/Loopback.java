package a2g.sidecar.support.config;

import io.netty.util.NetUtil;

/** Tells a loopback host by its spelling. DNS is never asked, since whoever owns a name chooses its answer. */
public final class Loopback {
    private Loopback() {}

    /** {@code host} is a name or an address, without a port; an IPv6 address may be in brackets. */
    public static boolean isHost(String host) {
        if (NetUtil.isValidIpV4Address(host)) {
            return host.startsWith("127.");
        }
        return host.equalsIgnoreCase("localhost")
                || (NetUtil.isValidIpV6Address(host)
                        && NetUtil.createInetAddressFromIpAddressString(host).isLoopbackAddress());
    }
}
