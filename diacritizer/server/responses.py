"""JSON answers, and every error as `{"error": "the cause"}`."""

import json
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from diacritizer.errors import DiacritizerError


def json_response(content: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """`content` may hold dataclasses. Half a surrogate pair, which UTF-8 cannot hold, is written as its escape."""
    body = json.dumps(content, ensure_ascii=False, separators=(",", ":"), default=vars)
    return Response(body.encode("utf-8", "backslashreplace"), status, headers, "application/json")


def error_response(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    return json_response({"error": cause}, status, headers)


def answer_errors_in_json(app: FastAPI) -> None:
    @app.exception_handler(DiacritizerError)
    async def bad_input(request: Request, error: DiacritizerError) -> Response:
        return error_response(400, str(error))

    @app.exception_handler(RequestValidationError)
    async def bad_request(request: Request, error: RequestValidationError) -> Response:
        return error_response(422, _describe(error.errors()[0]))

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        unknown = f"There is no {request.method} {request.url.path}. /openapi.json lists the requests."
        return error_response(
            error.status_code, unknown if error.status_code in (404, 405) else error.detail, error.headers
        )

    @app.exception_handler(ClientDisconnect)
    async def cut_short(request: Request, error: ClientDisconnect) -> Response:
        return error_response(400, "The request was cut short.")

    @app.exception_handler(Exception)
    async def fault(request: Request, error: Exception) -> Response:
        return error_response(500, f"The server failed with {type(error).__name__}. Its terminal has the details.")


def _describe(problem: Mapping[str, Any]) -> str:
    if problem["type"] == "json_invalid":
        return f"The body is not JSON: {problem['ctx']['error']} at character {problem['loc'][-1]}."
    if problem["loc"] == ("body",) and problem["type"] != "value_error":
        return "The body must be a JSON object, sent with Content-Type: application/json."
    place = ".".join(map(str, problem["loc"][1:]))
    if problem["type"] == "extra_forbidden":
        return f"There is no option {place}. /openapi.json lists the options."
    return f"{place or 'The request'}: {problem['msg'].removeprefix('Value error, ')}."
