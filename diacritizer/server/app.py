"""The web application: the API, the page and the guard around both."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles

from diacritizer.runtime.diacritizer import Diacritizer
from diacritizer.server.api import create_router
from diacritizer.server.guard import Guard
from diacritizer.server.responses import answer_errors_in_json
from diacritizer.version import __version__

PAGE = Path(__file__).with_name("page")


def create_app(tool: Diacritizer, host: str = "127.0.0.1") -> FastAPI:
    """An ASGI application that answers with `tool`. `host` is the address that it will listen on."""
    app = FastAPI(
        title="diacritizer",
        summary="Restores the diacritics of Arabic text.",
        version=__version__,
        # These pages load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        # FastAPI would otherwise hand requests to any OpenTelemetry exporter that the environment names.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.add_middleware(Guard, host=host)
    answer_errors_in_json(app)
    app.include_router(create_router(tool))

    @app.get("/", include_in_schema=False)
    async def page(request: Request) -> Response:
        # A browser keeps saved work by address, so the two names of one server must not lead to two stores.
        if request.url.hostname == "localhost" and host == "127.0.0.1":
            return RedirectResponse(request.url.replace(hostname=host))
        return FileResponse(PAGE / "index.html")

    # Windows may have another type in its registry, and a browser then refuses the modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/page", StaticFiles(directory=PAGE))
    return app
