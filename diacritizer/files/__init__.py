"""Read text exactly as it is, and write files whole or not at all."""

from diacritizer.files.encodings import BYTE_ORDER_MARK, known_encoding
from diacritizer.files.integrity import check_format, sha256
from diacritizer.files.lines import LINE_END, join_lines, keep_crlf_whole, split_lines
from diacritizer.files.outputs import CHECKPOINT, RUN_RECORD, open_output
from diacritizer.files.reading import (
    SAVE_AS_UTF8,
    STANDARD,
    TextSource,
    input_name,
    open_input,
    read_text,
    refuse_binary,
)
from diacritizer.files.sink import TextSink
from diacritizer.files.writing import atomic_file, existing, write_file, write_json, write_lines

__all__ = [
    "BYTE_ORDER_MARK",
    "CHECKPOINT",
    "LINE_END",
    "RUN_RECORD",
    "SAVE_AS_UTF8",
    "STANDARD",
    "TextSink",
    "TextSource",
    "atomic_file",
    "check_format",
    "existing",
    "input_name",
    "join_lines",
    "keep_crlf_whole",
    "known_encoding",
    "open_input",
    "open_output",
    "read_text",
    "refuse_binary",
    "sha256",
    "split_lines",
    "write_file",
    "write_json",
    "write_lines",
]
