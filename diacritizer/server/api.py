"""The requests under /api. None opens a file or chooses a model."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response

from diacritizer.documents.document import Document
from diacritizer.documents.formats import FORMATS
from diacritizer.documents.passages import passages_of, write_passages
from diacritizer.files import TextSink, known_encoding
from diacritizer.runtime.diacritizer import Diacritizer
from diacritizer.server import limits, schemas
from diacritizer.server.lanes import Lanes
from diacritizer.server.proofreading import parts_of, read_again
from diacritizer.server.responses import json_response
from diacritizer.server.stems import entry_for
from diacritizer.version import __version__

MODEL_HEADER = "Diacritizer-Model"
_BYTES = "application/octet-stream"
_FILE = {"content": {_BYTES: {"schema": {"type": "string", "format": "binary"}}}}
_TAKES_FILE = {"requestBody": {"required": True, **_FILE}}
_GIVES_FILE: dict[int | str, dict[str, Any]] = {200: {"description": "The file, in its own format.", **_FILE}}
#: An entry of a word list takes about as long to load as this many characters take to read.
_ENTRY_SIZE = 30
#: An archive holds up to about this many characters in each byte.
_PACKING = 10


def create_router(tool: Diacritizer) -> APIRouter:
    """The API for one model. Each function's docstring is its description in OpenAPI."""
    router = APIRouter(
        prefix="/api",
        responses={"4XX": {"model": schemas.Error, "description": "The request was refused."}},
        generate_unique_id_function=lambda route: route.name,
    )
    lanes, model = Lanes(), {"model": tool.model.checksum}

    async def answer(characters: int, request: schemas.Marking, job: Callable[[], dict[str, Any]]) -> Response:
        _check_length("The text", characters, limits.LONGEST_TEXT)
        return await lanes.run(characters + _ENTRY_SIZE * len(request.words), lambda: json_response(job() | model))

    @router.get("/about", response_model=schemas.About)
    async def about() -> Response:
        """The version, the model and the file formats."""
        return json_response(
            {"version": __version__, "formats": list(FORMATS), "largest_file": limits.LARGEST_FILE} | model
        )

    @router.post("/diacritize", response_model=schemas.Marked)
    async def diacritize(request: schemas.TextRequest) -> Response:
        """Add diacritics to a text, and change nothing else."""
        options = request.marking() | vars(request.reading())
        return await answer(len(request.text), request, lambda: {"marked": tool(request.text, **options)})

    @router.post("/analyze", response_model=schemas.Analyzed)
    async def analyze(request: schemas.TextRequest) -> Response:
        """The diacritized text, with each word's offsets in code points, confidence and next-best readings."""
        options = request.marking() | vars(request.reading())
        return await answer(len(request.text), request, lambda: tool.analyze(request.text, **options).as_dict())

    @router.post("/convert", response_class=Response, responses=_GIVES_FILE, openapi_extra=_TAKES_FILE)
    async def convert(upload: Request, request: Annotated[schemas.ConvertRequest, Query()]) -> Response:
        """Diacritize the file in the body. The header Diacritizer-Model names the model."""
        content = await upload.body()

        def job() -> Response:
            result = io.BytesIO()
            _open(content, request).write(TextSink(result), partial(tool.diacritize_stretches, **request.marking()))
            return Response(result.getvalue(), media_type=_BYTES, headers={MODEL_HEADER: tool.model.checksum})

        return await lanes.run(_size(content), job)

    @router.post("/passages/read", response_model=schemas.Passages, openapi_extra=_TAKES_FILE)
    async def read_passages(upload: Request, request: Annotated[schemas.FileRequest, Query()]) -> Response:
        """The prose of the file in the body."""
        content = await upload.body()

        def job() -> Response:
            document, stretches, characters = _open(content, request), [], 0
            for stretch in document.stretches():
                stretches.append(stretch)
                characters += len(stretch.prose)
                _check_length(f"The prose of {request.name}", characters, limits.LONGEST_DOCUMENT)
            passages = [parts_of(passage) for passage in passages_of(stretches)]
            return json_response({"format": document.format.name, "passages": passages})

        return await lanes.run(_size(content), job)

    @router.post("/passages/analyze", response_model=schemas.AnalyzedPassages)
    async def analyze_passages(request: schemas.PassagesRequest) -> Response:
        """Diacritize passages around the readings that a proofreader has settled."""
        return await answer(
            sum(len(passage.before + passage.text + passage.after) + 1 for passage in request.passages),
            request,
            lambda: {"passages": read_again(request.passages, tool.model, tool.options(**request.marking()))},
        )

    @router.post("/passages/write", response_class=Response, responses=_GIVES_FILE)
    async def write_file(request: schemas.WriteRequest) -> Response:
        """The file with new diacritics. The options must be those with which it was read."""
        arguments = request.content, request.name, request.passages, request.reading(), known_encoding(request.encoding)
        return await lanes.run(_size(request.content), lambda: Response(write_passages(*arguments), media_type=_BYTES))

    @router.post("/stem", response_model=schemas.Stem)
    async def stem(request: schemas.StemRequest) -> Response:
        """The entry for `words` that gives a reading's stem to the word's other occurrences."""
        _check_length("The reading", len(request.reading), limits.LONGEST_WORD)
        return json_response({"entry": entry_for(request.reading)})

    return router


def _open(content: bytes, request: schemas.FileRequest) -> Document:
    return Document(io.BytesIO(content), Path(request.name), request.reading(), known_encoding(request.encoding))


def _size(content: bytes) -> int:
    return len(content) * (_PACKING if content.startswith(b"PK") else 1)


def _check_length(subject: str, characters: int, limit: int) -> None:
    if characters > limit:
        raise HTTPException(413, f"{subject} is longer than the limit of {limit:,} characters. Split it.")
