"""Listen on a port, and run the application there."""

import errno
import logging
import os
import socket
import sys

import uvicorn

from diacritizer.errors import DiacritizerError
from diacritizer.runtime.diacritizer import Diacritizer
from diacritizer.server.app import create_app

#: In seconds. With Python's 5 ms, a large job would keep a small one waiting that long at every step.
_THREAD_SWITCH_INTERVAL = 0.0005


class Server:
    """Takes the port at once, so a client may connect before `run` is called. Port 0 takes any free one.

    Raises:
        DiacritizerError: The address cannot be listened on.
    """

    def __init__(self, tool: Diacritizer, host: str, port: int) -> None:
        self._socket = _listen(host, port)
        address, self.port = self._socket.getsockname()[:2]
        #: Where a browser on this computer finds the page.
        self.url = _url({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address), self.port)
        # A log of requests would hold file names and word lists.
        settings = uvicorn.Config(
            create_app(tool, host),
            log_level="error",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(settings)

    def run(self) -> None:
        """Answer requests until a signal comes, or another thread calls `stop`."""
        usual_interval, log = sys.getswitchinterval(), logging.getLogger("uvicorn.error")
        log.addFilter(self._is_news)
        sys.setswitchinterval(_THREAD_SWITCH_INTERVAL)
        try:
            self._server.run([self._socket])
        finally:
            sys.setswitchinterval(usual_interval)
            log.removeFilter(self._is_news)

    def stop(self) -> None:
        self._server.should_exit = True

    @property
    def is_stopping(self) -> bool:
        return self._server.should_exit

    def _is_news(self, record: logging.LogRecord) -> bool:
        """A request that is cut short by stopping the server needs no traceback."""
        return not self.is_stopping


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:  # a name that cannot be encoded is a TypeError
        number = getattr(error, "errno", None) or 0
        if number == errno.EADDRINUSE:
            # Taking another port unasked would hide the work that the browser has saved for this one.
            raise DiacritizerError(
                f"Port {port} is in use. If diacritizer is already running, open {_url(host, port)}. Otherwise give "
                "another --port, where the page will not list the work that was saved under this one."
            ) from None
        cause = os.strerror(number) if number > 0 else "There is no such host"
        raise DiacritizerError(f"Cannot listen on {host}, port {port}: {cause}. Check --host and --port.") from None
    # Connections inherit this. Without it, an answer's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
