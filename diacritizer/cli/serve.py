import os
import threading
import webbrowser
from pathlib import Path

import click

from diacritizer.cli import options


@click.command("serve")
@click.option("--host", default="127.0.0.1", help="The address to listen on. By default only this computer is served.")
@click.option("--port", type=click.IntRange(0, 65535), default=8642, metavar="N", help="The port, by default 8642.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@options.model
def command(host: str, port: int, no_browser: bool, model: Path | None) -> None:
    """Open a page for proofreading, and answer an HTTP API.

    The page saves its work in the browser, under the server's address. Use the same port to find it again.

    \b
    Examples:
      diacritizer serve
      diacritizer serve --no-browser --port 8000
    """
    from diacritizer.runtime.diacritizer import Diacritizer
    from diacritizer.server.guard import is_loopback
    from diacritizer.server.listening import Server

    if not host.strip():  # which a socket takes for every address
        raise click.BadParameter("It is empty.", param_hint="--host")
    server = Server(Diacritizer(model), host, port)
    click.echo(f"Serving at {server.url} until you press Ctrl+C.", err=True)
    if not is_loopback(host):
        click.echo("Anyone who can reach this computer can use it, with no password or encryption.", err=True)
    if not no_browser:
        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
    status = 0
    try:
        server.run()  # which returns, and raises nothing, on a signal that a background job was told to ignore
    except (KeyboardInterrupt, SystemExit) as stop:
        status = getattr(stop, "code", 0)
    if status or server.is_stopping:
        # A job may still be inside onnxruntime, which aborts if Python shuts down around it. Nothing needs saving.
        os._exit(status)
