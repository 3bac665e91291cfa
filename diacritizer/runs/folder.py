"""Write, open and check a finished run. docs/formats.md describes it."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from diacritizer.display import html
from diacritizer.errors import DiacritizerError
from diacritizer.files import CHECKPOINT, RUN_RECORD, check_format, read_text, sha256, write_file, write_json
from diacritizer.schema import from_table
from diacritizer.scoring.score import Score, counting_version, score

RUN_FORMAT = 1
_COUNTS = {"strict": False, "relaxed": True}


@dataclass(frozen=True)
class _Figures:
    der: float
    wer: float
    der_last: float
    signature: str


@dataclass(frozen=True)
class _Counts:
    strict: _Figures
    relaxed: _Figures


@dataclass(frozen=True)
class _Epoch:
    epoch: int
    loss: float
    seconds: float = 0


@dataclass(frozen=True)
class _Data:
    sources: dict[str, str]


@dataclass(frozen=True)
class _Record:
    """What `run.json` must hold."""

    settings: dict[str, Any]
    data: _Data
    curve: tuple[_Epoch, ...]
    scores: dict[str, _Counts]
    files: dict[str, str]


@dataclass(frozen=True)
class Run:
    """A finished run. `record` holds its `run.json`."""

    folder: Path
    record: dict[str, Any]

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    @property
    def parts(self) -> list[str]:
        return list(self.record["scores"])

    @property
    def epoch_seconds(self) -> float | None:
        times = [epoch["seconds"] for epoch in self.record["curve"] if "seconds" in epoch]
        return sum(times) / len(times) if times else None

    def gold(self, part: str) -> str:
        return self._verified(f"{part}.gold.txt").decode()

    def predicted(self, part: str) -> str:
        return self._verified(f"{part}.predicted.txt").decode()

    def score(self, part: str, relaxed: bool = False) -> Score:
        """Counted afresh from the stored predictions."""
        return score(self.gold(part), self.predicted(part), relaxed)

    def check(self) -> None:
        """Raise an error unless every file has its checksum and every score follows from the predictions."""
        for name in self.record["files"]:
            self._verified(name)
        for part, counts in self.record["scores"].items():
            for count in _COUNTS:
                stored = counts[count]
                version = counting_version(stored.get("signature"))
                counted = score(self.gold(part), self.predicted(part), _COUNTS[count], version=version).as_dict()
                for metric, value in stored.items():
                    if value != counted.get(metric) and not (
                        isinstance(value, float) and math.isclose(value, counted.get(metric) or 0)
                    ):
                        raise DiacritizerError(
                            f"{self.folder}: {metric} on {part} is stored as {value}, "
                            f"but the predictions give {counted.get(metric)}."
                        )

    def _verified(self, name: str) -> bytes:
        path = self.folder / name
        if name not in self.record["files"]:
            raise DiacritizerError(f"{self.folder} has no {name}. It was scored on: {', '.join(self.parts)}.")
        if not path.is_file() or sha256(content := path.read_bytes()) != self.record["files"][name]:
            raise DiacritizerError(f"{path} is missing or has changed since the run. Restore it from a copy.")
        return content

    def _repr_html_(self) -> str:
        rows = [
            [part, f"{counts['strict']['der']:.2f}", f"{counts['strict']['wer']:.2f}"]
            for part, counts in self.record["scores"].items()
        ]
        return html.table([[self.name, "DER", "WER"], *rows])


def is_finished(folder: Path) -> bool:
    """The record is written last, so a folder that has it holds a finished run."""
    return (folder / RUN_RECORD).exists()


def runs_within(path: Path) -> list[Path]:
    """The finished runs in a folder of runs, such as a sweep's. Any other path stands for itself."""
    inside = sorted(filter(is_finished, path.iterdir())) if path.is_dir() and not is_finished(path) else []
    return inside or [path]


def open_run(folder: str | Path) -> Run:
    """Read a finished run of any released format.

    Raises:
        DiacritizerError: if there is none, or its record is damaged or of a newer format.
    """
    path = Path(folder, RUN_RECORD)
    if not path.is_file():
        advice = " It was stopped: go on with `train --resume`." * path.with_name(CHECKPOINT).exists()
        raise DiacritizerError(f"{folder} is not a finished run: it has no {RUN_RECORD}.{advice}")
    text = read_text(path, remedy="Restore it from a copy.")
    try:
        record = json.loads(text)
        version = record["format"]
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise DiacritizerError(f"{path} is damaged. Restore it from a copy.") from error
    check_format(path, "run", version, RUN_FORMAT)
    try:
        _check_record(record)
    except DiacritizerError as error:
        raise DiacritizerError(f"{path} is damaged: {error} Restore it from a copy.") from error
    return Run(Path(folder), record)


def _check_record(stored: dict[str, Any]) -> None:
    record = from_table(_Record, stored, stored=True)
    if not isinstance(stored["curve"], list) or not record.curve and "parts" in stored["data"]:
        raise DiacritizerError("it has no curve.")
    if any(name != Path(name).name for name in record.files):
        raise DiacritizerError("it lists a file outside its folder.")
    texts = {name for name in record.files if name.endswith((".gold.txt", ".predicted.txt"))}
    if not texts or texts != {f"{part}.{side}.txt" for part in record.scores for side in ("gold", "predicted")}:
        raise DiacritizerError("its scores are not those of its texts.")


def finish_run(
    folder: Path, description: dict[str, Any], files: Mapping[str, bytes], texts: Mapping[str, tuple[str, str]]
) -> Run:
    """Store `files`, and each part's gold and predicted text with its scores."""
    scores = {
        part: {count: score(*pair, relaxed).as_dict() for count, relaxed in _COUNTS.items()}
        for part, pair in texts.items()
    }
    files = dict(files)
    for part, (gold, predicted) in texts.items():
        files |= {f"{part}.gold.txt": gold.encode(), f"{part}.predicted.txt": predicted.encode()}
    for name, content in files.items():
        write_file(folder / name, content)
    checksums = {name: sha256(content) for name, content in files.items()}
    write_json(folder / RUN_RECORD, {"format": RUN_FORMAT, **description, "scores": scores, "files": checksums})
    return open_run(folder)
