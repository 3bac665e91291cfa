"""Turn away requests from web sites and bodies past the limit, before any of the body is read."""

from ipaddress import ip_address
from socket import gethostname
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from diacritizer.server.limits import largest_body
from diacritizer.server.responses import error_response

_SAFE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # The browser asks again for the page's files, so that an upgrade never mixes old and new ones.
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    """Whether only this computer can reach the name or address."""
    return host == "localhost" or (_is_address(host) and ip_address(host).is_loopback)


class Guard:
    """ASGI middleware for a server that listens on `host`.

    A web site can make a browser post to any address, which the Origin header shows. It can also point its own
    name at this computer, which the Host header shows.
    """

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app, self._host = app, host.lower()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, limit, received = Headers(scope=scope), largest_body(scope["path"]), 0
        too_large = HTTPException(413, f"The request is larger than the limit of {limit:,} bytes. Split it.")

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:  # a chunked body declares no length
                raise too_large
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SAFE_HEADERS)
            await send(message)

        app, host = self._app, headers.get("host", "")
        if not self._is_own_name(host):
            app = error_response(403, "The Host header does not name this server. Use the address that it printed.")
        elif headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            app = error_response(403, "The Origin header names another site. Only the server's own page may call it.")
        elif int(headers.get("content-length", 0)) > limit:
            app = error_response(413, too_large.detail)
        return await app(scope, receive_within_limit, send_with_headers)

    def _is_own_name(self, header: str) -> bool:
        try:
            name = urlsplit(f"//{header}").hostname or ""
        except ValueError:
            return False
        if is_loopback(name) or is_loopback(self._host):
            return is_loopback(name)
        machine = gethostname().lower()
        # No web site can take over an address in digits.
        return _is_address(name) or name in (self._host, machine, f"{machine}.local")


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
