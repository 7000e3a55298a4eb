"""The address by which other devices on the network reach this machine."""

from ipaddress import IPv4Address, IPv4Network

import ifaddr

from scorewire.web.origins import is_loopback

EVERY_ADDRESS = ("0.0.0.0", "::")
_VIRTUAL = (
    "docker",
    "br-",
    "bridge",
    "veth",
    "virbr",
    "virtualbox",
    "vbox",
    "vmnet",
    "hyper-v",
    "tun",
    "utun",
)
"""How the names begin of adapters that lead to containers, virtual machines and tunnels."""
_USUAL_FOR_WI_FI = IPv4Network("192.168.0.0/16")


def network_host(listening_on: str) -> str | None:
    """The host to put in a link for a phone, or None if only this machine can reach the server."""
    if listening_on not in EVERY_ADDRESS:
        return None if is_loopback(listening_on) else listening_on
    ranked = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), address not in _USUAL_FOR_WI_FI, address)
        for adapter in ifaddr.get_adapters()
        for address in (IPv4Address(found.ip) for found in adapter.ips if found.is_IPv4)
        if not (address.is_loopback or address.is_link_local)
    ]
    return str(min(ranked)[-1]) if ranked else None
