"""The tool itself."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, overload

from diacritizer.errors import DiacritizerError
from diacritizer.runtime.analysis import Analysis, analyse, join_analyses
from diacritizer.runtime.chunks import blocks_of
from diacritizer.runtime.decoding import BEAM
from diacritizer.runtime.loading import load_model
from diacritizer.runtime.model import Model
from diacritizer.runtime.options import Options
from diacritizer.runtime.pipeline import predict
from diacritizer.runtime.wordlist import WordList

Result = TypeVar("Result")
_CHUNK = 600_000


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
        fix_spelling: also restore missing hamzas, and mend ه for ة and ى for ي. This changes letters.
        words: diacritized spellings to keep to, or the path of a file with one on each line.

    Raises:
        DiacritizerError: if the model or the word list cannot be used.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        threads: int = 1,
        overwrite: bool = False,
        case_endings: bool = True,
        pausal: bool = False,
        fix_spelling: bool = False,
        words: Iterable[str] | str | Path | None = None,
    ) -> None:
        if threads < 1:
            raise DiacritizerError(f"threads must be at least 1, not {threads}.")
        self._path = None if model is None else Path(model).absolute()
        self._threads = threads
        self._options = Options(overwrite, case_endings, pausal, fix_spelling)
        self._options = self.options(words=words)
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
        """Diacritize a string, or each string of an iterable.

        Raises:
            TypeError: for anything else, such as bytes, a dict or a table.
        """
        if isinstance(text, str):
            return "".join(self.stream(_chunks(text), **options))
        texts = _strings(text)
        # Lines are read apart anyway, so many short texts go faster as one.
        lines = iter(self("\n".join(texts), **options).split("\n"))
        return ["\n".join(next(lines) for _ in range(one.count("\n") + 1)) for one in texts]

    diacritize = __call__

    def analyze(self, text: str, **options: Any) -> Analysis:
        """The diacritized text, with each word's offsets, confidence and next-best readings."""
        if not isinstance(text, str):
            raise TypeError(f"Expected one string, not {type(text).__name__}. Call analyze(text) for each text.")
        return join_analyses(self.stream_analyses(_chunks(text), **options))

    def stream(self, chunks: Iterable[str], **options: Any) -> Iterator[str]:
        """Diacritize a text that comes in chunks, such as an open file, in bounded memory."""
        chosen = self.options(**options)
        return self._read(chunks, lambda block: predict(block, self.model, chosen).marked)

    def stream_analyses(self, chunks: Iterable[str], **options: Any) -> Iterator[Analysis]:
        chosen = self.options(**options)
        return self._read(chunks, lambda block: analyse(predict(block, self.model, chosen, BEAM)))

    def _read(self, chunks: Iterable[str], process: Callable[[str], Result]) -> Iterator[Result]:
        with ThreadPoolExecutor(self._threads) as pool:
            for blocks in blocks_of(chunks):
                yield from (pool.map if self._threads > 1 and len(blocks) > 1 else map)(process, blocks)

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


def _chunks(text: str) -> Iterator[str]:
    return (text[start : start + _CHUNK] for start in range(0, len(text), _CHUNK))
