"""Write the results for one or more inputs to one output."""

import codecs
from collections.abc import Iterable, Iterator
from typing import IO

from diacritizer.errors import DiacritizerError
from diacritizer.files.encodings import BYTE_ORDER_MARK
from diacritizer.files.lines import LINE_END
from diacritizer.files.reading import TextSource


class TextSink:
    """Joins the results for one or more inputs into one readable text.

    The first input with any text sets the byte order, and only it keeps its byte-order mark. A result that
    lacks a final line end gets one if another follows, so that their words stay apart.
    """

    def __init__(self, stream: IO[bytes], encoding: str | None = None) -> None:
        self._stream, self._encoding = stream, encoding
        self._started = self._within_line = False
        self._line_end = "\n"

    def write(self, result: Iterable[str], source: TextSource) -> None:
        """Write the chunks of the result for one input, each as it comes.

        Raises DiacritizerError if the encoding has no way to write the result.
        """
        encoding = self._encoding or source.encoding
        encoder = codecs.getincrementalencoder(encoding)()
        try:
            for text in self._joined(result):
                self._encoding = encoding
                self._stream.write(encoder.encode(text))
                self._stream.flush()
            self._stream.write(encoder.encode("", final=True))
        except UnicodeEncodeError as error:
            raise DiacritizerError(
                f"The result cannot be written in {encoding}. Convert {source.name} to UTF-8."
            ) from error

    def write_bytes(self, content: bytes) -> None:
        """Write a result that is not text, and so must be the only one."""
        self._stream.write(content)

    def _joined(self, chunks: Iterable[str]) -> Iterator[str]:
        separator = self._line_end if self._within_line else ""
        for number, text in enumerate(filter(None, chunks)):
            body = text if number else text.removeprefix(BYTE_ORDER_MARK)
            if not self._started:
                yield text
            elif body:
                yield separator + body
            self._started = True
            if body:
                separator, self._within_line = "", not LINE_END.match(body[-1])
            if line_end := LINE_END.search(body):
                self._line_end = line_end[0]
