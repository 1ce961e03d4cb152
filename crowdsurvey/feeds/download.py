"""Fetching an address that an admin typed, without letting it reach inside our own network."""

import asyncio
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx
from django.conf import settings

from crowdsurvey.exchange.refusals import Refusal

SECONDS = 20.0
MOST_BYTES = 20_000_000
MOST_REDIRECTS = 5
_NAT64 = ip_network("64:ff9b::/96")


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        carried = address.ipv4_mapped or address.sixtofour
        if carried or address in _NAT64:
            return is_public(carried or IPv4Address(address.packed[-4:]))
        if address.is_site_local or address.is_reserved:
            return False
    return address.is_global and not address.is_multicast


def download(url: str) -> bytes:
    """The file at `url`, or a `Refusal` that says why not."""
    try:
        # Asynchronous only because that gives one deadline for the whole exchange.
        return asyncio.run(asyncio.wait_for(_follow(httpx.URL(url)), SECONDS))
    except TimeoutError:
        raise Refusal(f"The server did not send the file within {SECONDS:g} seconds.") from None
    except socket.gaierror:
        raise Refusal("The server's name is not known. Check the address.") from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
        raise Refusal(
            f"The file could not be fetched: {error or 'the connection broke'}."
        ) from None


async def _follow(url: httpx.URL) -> bytes:
    for _ in range(MOST_REDIRECTS + 1):
        async with httpx.AsyncClient(timeout=None, trust_env=False) as client:
            reply = await _request(client, url)
            if reply.has_redirect_location:
                url = url.join(reply.headers["Location"])
                continue
            if reply.status_code != httpx.codes.OK:
                phrase = httpx.codes.get_reason_phrase(reply.status_code)
                raise Refusal(f"The server answered {reply.status_code} {phrase}.")
            body = bytearray()
            # Raw, so that unpacking is left to the file reader and its limits.
            async for chunk in reply.aiter_raw():
                body += chunk
                if len(body) > MOST_BYTES:
                    raise Refusal(f"A feed can have at most {MOST_BYTES / 1e6:g} MB.")
            return bytes(body)
    raise Refusal(f"The address redirects more than {MOST_REDIRECTS} times.")


async def _request(client: httpx.AsyncClient, url: httpx.URL) -> httpx.Response:
    """Connect to the very address that was checked, so that DNS cannot answer twice."""
    if url.scheme not in ("http", "https"):
        raise Refusal("A feed's address must start with https:// or http://.")
    host = url.raw_host.decode()
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    addresses = [str(entry[4][0]) for entry in found]
    if not settings.ALLOW_PRIVATE_FEEDS and not all(is_public(ip_address(a)) for a in addresses):
        raise Refusal(
            f"{host} is a private address. Whoever runs this server can allow such feeds by "
            "setting CROWDSURVEY_ALLOW_PRIVATE_FEEDS=1."
        )
    headers = {
        "Host": url.netloc.decode(),
        "Accept-Encoding": "identity",
        "User-Agent": "crowdsurvey",
    }
    while True:
        pinned = url.copy_with(host=addresses.pop(0))
        request = client.build_request(
            "GET", pinned, headers=headers, extensions={"sni_hostname": host}
        )
        try:
            return await client.send(request, stream=True)
        except httpx.ConnectError:
            if not addresses:
                raise
