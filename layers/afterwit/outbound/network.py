"""Sockets that connect only to checked addresses, and that stop at the deadline of the exchange using them."""

import socket
import ssl
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextvars import ContextVar
from ipaddress import ip_address
from threading import Thread
from typing import Any

import httpcore2

from afterwit.outbound.addresses import check_address
from afterwit.outbound.deadline import Deadline, timed_out
from afterwit.outbound.failures import Failure, OutboundFailed
from afterwit.settings import Settings

CONNECT_SECONDS = 5.0
_WRITE_BYTES = 16_384

Resolver = Callable[[str], list[str]]

# A pooled connection outlives any one exchange, so it looks the deadline up at each read and write.
current_deadline: ContextVar[Deadline] = ContextVar("current_deadline")


def resolve_with_dns(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


class GuardedNetwork(httpcore2.NetworkBackend):
    def __init__(self, settings: Settings, resolver: Resolver) -> None:
        self._settings = settings
        self._resolver = resolver

    def checked_addresses(self, host: str, deadline: Deadline) -> list[str]:
        """Every address of the host. One that the guard refuses condemns them all."""
        seconds = deadline.seconds_left()
        answer: Future[list[str]] = Future()
        # The system's resolver takes no time limit, so it is left behind on a thread if it stalls.
        Thread(target=self._resolve, args=(host, answer), daemon=True).start()
        try:
            addresses = answer.result(seconds)
        except TimeoutError:
            raise timed_out() from None
        except (OSError, ValueError):
            raise OutboundFailed(Failure.UNREACHABLE, "The upstream's host name could not be resolved.") from None
        for address in addresses:
            check_address(ip_address(address), self._settings)
        return addresses

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore2.NetworkStream:
        """Dial the very address that was checked. TLS and the Host header still use the name."""
        deadline = current_deadline.get()
        addresses = self.checked_addresses(host, deadline)
        seconds = deadline.seconds_left()
        for address in addresses:
            try:
                return _TimedStream(httpcore2.SyncBackend().connect_tcp(address, port, min(CONNECT_SECONDS, seconds)))
            except (httpcore2.ConnectError, httpcore2.ConnectTimeout):
                seconds = deadline.seconds_left()
        raise OutboundFailed(Failure.UNREACHABLE, "The upstream could not be reached. Nothing was sent.")

    def _resolve(self, host: str, answer: Future[list[str]]) -> None:
        try:
            answer.set_result(self._resolver(host))
        except (OSError, ValueError) as error:
            answer.set_exception(error)


class _TimedStream(httpcore2.NetworkStream):
    def __init__(self, stream: httpcore2.NetworkStream) -> None:
        self._stream = stream

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, _seconds_left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        # In pieces, or a peer that reads slowly would get the whole time again for each send.
        for start in range(0, len(buffer), _WRITE_BYTES):
            self._stream.write(buffer[start : start + _WRITE_BYTES], _seconds_left())

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore2.NetworkStream:
        try:
            return _TimedStream(self._stream.start_tls(ssl_context, server_hostname, _seconds_left()))
        except httpcore2.ConnectError:
            message = "TLS with the upstream failed. Its certificate may be expired, untrusted or for another name."
            raise OutboundFailed(Failure.UNREACHABLE, message) from None

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)

    def close(self) -> None:
        self._stream.close()


def _seconds_left() -> float:
    return current_deadline.get().seconds_left()
