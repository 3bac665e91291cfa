"""The tool itself."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, overload

from diacritizer.errors import DiacritizerError
from diacritizer.runtime.analysis import Analysis, analyse, join_analyses
from diacritizer.runtime.models import Model, load_model
from diacritizer.runtime.pieces import pieces_of
from diacritizer.runtime.reading import Options, Reading
from diacritizer.runtime.wordlist import WordList

Result = TypeVar("Result")
_CHUNK = 300_000


class Diacritizer:
    """Adds marks to Arabic text, and changes nothing else.

    It loads its model once, may be shared by threads, and can be pickled for worker processes.

    model: a model file or a run's folder; by default the bundled model.
    threads: how many to use on a long text.
    overwrite: replace the marks that letters already have. By default they stay and steer the rest.
    case_endings: False leaves the vowel off each word's last letter.
    pausal: before punctuation and line ends, give the form that is spoken there.
    words: marked spellings to keep to, or the path of a file with one on each line.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        threads: int = 1,
        overwrite: bool = False,
        case_endings: bool = True,
        pausal: bool = False,
        words: Iterable[str] | str | Path | None = None,
    ) -> None:
        if threads < 1:
            raise DiacritizerError(f"threads must be at least 1, not {threads}.")
        self._path = None if model is None else Path(model).absolute()
        self._threads = threads
        self._options = Options(overwrite, case_endings, pausal, None if words is None else WordList(words))
        self.model = _bundled_model() if model is None else load_model(model)

    @overload
    def __call__(self, text: str) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, text: Iterable[str]) -> list[str]: ...
    def __call__(self, text: str | Iterable[str]) -> str | list[str]:
        """A string for a string, and a list for an iterable of them."""
        if isinstance(text, str):
            return "".join(self.stream(_chunks(text)))
        if isinstance(text, bytes | bytearray) or not isinstance(text, Iterable):
            raise TypeError(f"Expected a string or an iterable of strings, not {type(text).__name__}.")
        texts = list(text)
        # Lines are read apart anyway, so many short texts go faster as one.
        lines = iter(self("\n".join(texts)).split("\n"))
        return ["\n".join(next(lines) for _ in range(one.count("\n") + 1)) for one in texts]

    diacritize = __call__

    def analyze(self, text: str) -> Analysis:
        """The marked text, with each word's offsets, confidence and next-best readings."""
        return join_analyses(self.stream_analyses(_chunks(text)))

    def stream(self, chunks: Iterable[str]) -> Iterator[str]:
        """Mark a text that comes in chunks, such as an open file, in bounded memory."""
        return self._read(chunks, Reading.marked)

    def stream_analyses(self, chunks: Iterable[str]) -> Iterator[Analysis]:
        return self._read(chunks, analyse)

    def _read(self, chunks: Iterable[str], finish: Callable[[Reading], Result]) -> Iterator[Result]:
        with ThreadPoolExecutor(self._threads) as pool:
            for pieces in pieces_of(chunks):
                each = pool.map if self._threads > 1 and len(pieces) > 1 else map
                yield from each(lambda piece: finish(Reading(piece, self.model, self._options)), pieces)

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
    """Add marks to a string, or to each of several. The options are those of `Diacritizer`."""
    return Diacritizer(**options)(text)


@lru_cache(maxsize=1)
def _bundled_model() -> Model:
    return load_model()


@lru_cache(maxsize=1)
def _model_in_worker(path: Path, _modified: int) -> Model:
    """A pool unpickles its function anew for every task."""
    return load_model(path)


def _chunks(text: str) -> Iterator[str]:
    return (text[start : start + _CHUNK] for start in range(0, len(text), _CHUNK))
