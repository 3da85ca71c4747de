"""The address guard: which URLs and IP addresses a tenant may make Afterwit dial."""

from ipaddress import IPv4Address, IPv6Address, ip_network
from urllib.parse import urlsplit

import httpx2

from afterwit.outbound.failures import Failure, OutboundFailed
from afterwit.settings import Settings

MAX_URL_LENGTH = 2_000

# No setting opens these: they hold clouds' metadata services, or name no single host.
_NEVER = [
    ip_network(block)
    for block in (
        *("0.0.0.0/8", "100.100.100.200/32", "168.63.129.16/32", "169.254.0.0/16", "192.0.0.0/24", "224.0.0.0/3"),
        *("::/128", "fd00:ec2::/32", "fe80::/10", "ff00::/8"),
    )
]
_GLOBAL_UNICAST = ip_network("2000::/3")
# These lead on to an IPv4 address that could be private: Teredo and its neighbours, 6to4, and 6to4's relays.
_TUNNELS = [ip_network(block) for block in ("2001::/23", "2002::/16", "192.88.99.0/24")]


def parse_url(text: str | httpx2.URL, settings: Settings) -> httpx2.URL:
    """Refuse a URL by its form alone. Its addresses are checked when it is dialled."""
    try:
        if isinstance(text, str):
            urlsplit(text)  # Stricter about brackets, and also used on stored URLs.
        url = httpx2.URL(text)
        host, port = url.host, url.port
    except (httpx2.InvalidURL, ValueError):
        raise _refused("The URL is malformed.") from None
    if url.scheme not in ("http", "https") or not host or not (port is None or 0 < port < 2**16):
        raise _refused("The URL must start with https:// and name a host, with a valid port if any.")
    if url.scheme == "http" and not settings.allow_private_upstreams:
        raise _refused("The URL must use HTTPS. On a laptop, `afterwit serve --allow-private-upstreams` allows HTTP.")
    if url.userinfo:
        raise _refused("The URL must not hold a user name or password. Give them as a credential.")
    return url


def check_address(address: IPv4Address | IPv6Address, settings: Settings) -> None:
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    if any(address in block for block in _NEVER):
        raise _refused("The host has a link-local, metadata, multicast or reserved address, which is never allowed.")
    if _is_public(address) or settings.allow_private_upstreams:
        return
    if not any(address in block for block in settings.allowed_upstream_ranges):
        raise _refused(
            "The host has a private address. The operator can allow its range in AFTERWIT_ALLOWED_UPSTREAM_RANGES."
        )


def same_origin(first: str, second: str) -> bool:
    one, other = httpx2.URL(first), httpx2.URL(second)
    return (one.scheme, one.host, one.port) == (other.scheme, other.host, other.port)


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address) and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not any(address in block for block in _TUNNELS)


def _refused(message: str) -> OutboundFailed:
    return OutboundFailed(Failure.ADDRESS_REFUSED, message)
