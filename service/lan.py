"""Where phones on the same Wi-Fi can reach this computer. Found from its adapters, without sending a packet."""

from ipaddress import IPv4Address

import ifaddr

_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "virtual", "tun", "wg", "tailscale", "bridge")


def lan_addresses() -> list[str]:
    """This computer's IPv4 addresses, with the likeliest to be its Wi-Fi first."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        virtual = any(word in adapter.nice_name.lower() for word in _VIRTUAL_ADAPTERS)
        for address in (IPv4Address(ip.ip) for ip in adapter.ips if ip.is_IPv4):
            if not address.is_loopback and not address.is_link_local:
                at_home = str(address).startswith("192.168.")
                ranked.append((virtual, not address.is_private, not at_home, str(address)))
    return [rank[-1] for rank in sorted(ranked)]
