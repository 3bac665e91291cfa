"""The tool itself."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, overload

from diacritizer.documents.document import Document, read_stretches
from diacritizer.documents.formats import PLAIN_TEXT, choose_format
from diacritizer.documents.reader import ReadOptions
from diacritizer.documents.stretch import Stretch
from diacritizer.documents.strings import TEXT_NAME, list_stretches, string_stretches
from diacritizer.errors import DiacritizerError
from diacritizer.files import TextSink, known_encoding, open_output
from diacritizer.runtime.analysis import Analysis, Findings, find_words, join_analyses
from diacritizer.runtime.chunks import findings_of
from diacritizer.runtime.decoding import BEAM
from diacritizer.runtime.loading import load_model
from diacritizer.runtime.model import Model
from diacritizer.runtime.options import Options
from diacritizer.runtime.pipeline import predict
from diacritizer.runtime.wordlist import WordList


class Diacritizer:
    """Adds diacritics to Arabic text, and changes nothing else.

    It loads its model once, may be shared by threads, and can be pickled for worker processes. Each method also
    takes the options from `overwrite` on, which then hold for that call alone.

    Args:
        model: a model file or a run's folder; by default the bundled model.
        threads: how many to use on a long text.
        overwrite: replace the diacritics that letters already have. By default they stay and steer the rest.
        case_endings: False leaves the vowel off each word's last letter.
        pausal: before punctuation and line ends, give the form that is spoken there.
        partial: write only the diacritics that a reader might get wrong, as newspapers do.
        fix_spelling: also restore missing hamzas, and mend ه for ة and ى for ي. This changes letters.
        words: diacritized spellings to keep to, or the path of a file with one on each line.
        format: the text's format, such as "html", "srt" or "json". Only its prose changes. By default it is plain
            text, unless a file's extension or an opening such as `<!DOCTYPE html>` says otherwise.
        fields: the columns, keys or elements to diacritize, in a format that has them.
        wrapped: True joins the lines of each paragraph of plain text, and False reads each line apart. By default
            they are joined where they look hard-wrapped.

    Raises:
        DiacritizerError: if the model or the word list cannot be used, or there is no such format.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        threads: int = 1,
        overwrite: bool = False,
        case_endings: bool = True,
        pausal: bool = False,
        partial: bool = False,
        fix_spelling: bool = False,
        words: Iterable[str] | str | Path | None = None,
        format: str | None = None,
        fields: str | Iterable[str] = (),
        wrapped: bool | None = None,
    ) -> None:
        if threads < 1:
            raise DiacritizerError(f"threads must be at least 1, not {threads}.")
        self._path = None if model is None else Path(model).absolute()
        self._threads = threads
        self._options = Options(overwrite, case_endings, pausal, partial, fix_spelling)
        self._options = self.options(words=words)
        choose_format(format)
        self._reading = ReadOptions.of(format, fields, wrapped)
        self.model = _bundled_model() if model is None else load_model(model)

    def options(self, **changes: Any) -> Options:
        """This instance's options, with some changed."""
        if not isinstance(changes.get("words"), WordList | None):
            changes["words"] = WordList(changes["words"])
        return replace(self._options, **changes) if changes else self._options

    @overload
    def __call__(self, text: str, **options: Any) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, text: Iterable[str], **options: Any) -> list[str]: ...
    def __call__(self, text: str | Iterable[str], **options: Any) -> str | list[str]:
        """Diacritize a string, or each string of an iterable as a text of its own.

        Raises:
            TypeError: for anything else, such as bytes, a dict or a table.
            DiacritizerError: if a text is not in the format that was named.
        """
        reading, options = self._part_options(options)
        if isinstance(text, str):
            return "".join(self.diacritize_stretches(string_stretches(text, reading), **options))
        texts = _strings(text)
        # Many short texts go faster as one. No format adds or removes a line feed, so those part them again.
        lines = iter("".join(self.diacritize_stretches(list_stretches(texts, reading), **options)).split("\n"))
        return ["\n".join(next(lines) for _ in range(one.count("\n") + 1)) for one in texts]

    diacritize = __call__

    def diacritize_file(self, source: str | Path, target: str | Path, encoding: str = "utf-8", **options: Any) -> None:
        """Diacritize a file of any format, as `diacritizer apply SOURCE -o TARGET` does.

        Args:
            target: written whole or not at all. It may be the source.
            encoding: that of a text format, for both files.

        Raises:
            DiacritizerError: if the source cannot be read, or the target may not be replaced.
        """
        reading, options = self._part_options(options)
        source, target = Path(source), Path(target)
        with open_output(target, edited=source) as output, open(source, "rb") as content:
            document = Document(content, source, reading, known_encoding(encoding))
            document.refuse_conversion(target)
            document.write(TextSink(output), lambda stretches: self.diacritize_stretches(stretches, **options))

    def analyze(self, text: str, **options: Any) -> Analysis:
        """The diacritized text, with each word's offsets, confidence and next-best readings."""
        if not isinstance(text, str):
            raise TypeError(f"Expected one string, not {type(text).__name__}. Call analyze(text) for each text.")
        reading, options = self._part_options(options)
        return join_analyses(self.analyze_stretches(string_stretches(text, reading), **options))

    def stream(self, chunks: Iterable[str], **options: Any) -> Iterator[str]:
        """Diacritize a text that comes in chunks, in bounded memory. It is plain text unless a format is named.

        An open file is read as `apply` reads a file. Any other source is read as a pipe: each line is answered
        before the next chunk is asked for, and so lines are joined only under `wrapped=True`.
        """
        reading, options = self._part_options(options)
        is_pipe = not (hasattr(chunks, "seekable") and chunks.seekable())
        format = choose_format(reading.format)
        stretches = read_stretches(
            chunks, format, reading.for_pipe() if is_pipe and format is PLAIN_TEXT else reading, TEXT_NAME
        )
        return self.diacritize_stretches(stretches, is_pipe, **options)

    def diacritize_stretches(
        self, stretches: Iterable[Stretch], at_once: bool = False, **options: Any
    ) -> Iterator[str]:
        """The diacritized source of each stretch of a document. With `at_once`, none waits for later ones."""
        chosen = self.options(**options)
        results = findings_of(
            stretches, lambda prose: Findings(predict(prose, self.model, chosen).edits()), self._threads, at_once
        )
        return (stretch.edited(findings.edits) for stretch, findings in results)

    def analyze_stretches(
        self, stretches: Iterable[Stretch], at_once: bool = False, **options: Any
    ) -> Iterator[Analysis]:
        """Like `diacritize_stretches`, with offsets into each stretch's source."""
        chosen = self.options(**options)
        results = findings_of(
            stretches, lambda prose: find_words(predict(prose, self.model, chosen, BEAM)), self._threads, at_once
        )
        return (findings.to_source(stretch).analysis(stretch.source) for stretch, findings in results)

    def _part_options(self, options: dict[str, Any]) -> tuple[ReadOptions, dict[str, Any]]:
        """A call's options for reading, and the rest."""
        reading = {name: options.get(name, value) for name, value in vars(self._reading).items()}
        return ReadOptions.of(**reading), {name: value for name, value in options.items() if name not in reading}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "model"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.model = (
            _bundled_model() if self._path is None else _model_in_worker(self._path, self._path.stat().st_mtime_ns)
        )


@overload
def diacritize(text: str, **options: Any) -> str: ...  # type: ignore[overload-overlap]
@overload
def diacritize(text: Iterable[str], **options: Any) -> list[str]: ...
def diacritize(text: str | Iterable[str], **options: Any) -> str | list[str]:
    """Add diacritics to a string, or to each of several. The options and errors are those of `Diacritizer`."""
    return Diacritizer(**options)(text)


def _strings(texts: Any) -> list[str]:
    """A mapping or a table would iterate over its keys, and give them back as if they were the result."""
    kind = type(texts).__name__
    if isinstance(texts, Mapping) or hasattr(texts, "columns"):
        raise TypeError(f"Expected a string or an iterable of strings, not {kind}. Pass the text: tool(row['text']).")
    if isinstance(texts, bytes | bytearray) or not isinstance(texts, Iterable):
        raise TypeError(f"Expected a string or an iterable of strings, not {kind}.")
    strings = list(texts)
    for number, text in enumerate(strings):
        if not isinstance(text, str):
            raise TypeError(f"Expected an iterable of strings, but item {number} is {type(text).__name__}.")
    return strings


@lru_cache(maxsize=1)
def _bundled_model() -> Model:
    return load_model()


@lru_cache(maxsize=1)
def _model_in_worker(path: Path, _modified: int) -> Model:
    """A pool unpickles its function anew for every task."""
    return load_model(path)
