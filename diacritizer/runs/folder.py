"""Write, open and check the folder that a run leaves. docs/formats.md describes it."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from diacritizer.display import html
from diacritizer.errors import DiacritizerError
from diacritizer.files import check_format, read_text, sha256, write_file, write_json
from diacritizer.scoring.score import Score, counting_version, score

RUN_FORMAT = 1
#: Written last: a folder that has it holds a finished run.
RECORD = "run.json"
_COUNTS = {"strict": False, "relaxed": True}


@dataclass(frozen=True)
class Run:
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
            for count, stored in counts.items():
                version = counting_version(stored.get("signature"))
                found = score(self.gold(part), self.predicted(part), _COUNTS[count], version=version).as_dict()
                for metric, value in stored.items():
                    if value != found.get(metric) and not (
                        isinstance(value, float) and math.isclose(value, found.get(metric) or 0)
                    ):
                        raise DiacritizerError(
                            f"{self.folder}: {metric} on {part} is stored as {value}, "
                            f"but the predictions give {found.get(metric)}."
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
    return (folder / RECORD).exists()


def open_run(folder: str | Path) -> Run:
    path = Path(folder, RECORD)
    if not path.is_file():
        raise DiacritizerError(
            f"{folder} is not a finished run: it has no {RECORD}. If it was stopped, use `train --resume`."
        )
    try:
        record = json.loads(read_text(path, remedy="Restore it from a copy."))
        check_format(path, "run", record.get("format"), RUN_FORMAT)
        missing = {"settings", "curve", "scores", "files"} - set(record)
    except (json.JSONDecodeError, AttributeError) as error:
        raise DiacritizerError(f"{path} is damaged. Restore it from a copy.") from error
    if missing:
        raise DiacritizerError(f"{path} is damaged: it has no {min(missing)}. Restore it from a copy.")
    return Run(Path(folder), record)


def require_unused(folder: Path, remedy: str) -> None:
    """A hidden file does not count: it may be all that a killed write left."""
    if is_finished(folder):
        raise DiacritizerError(
            f"{folder} holds a finished run, which is never overwritten. Name another folder with -o."
        )
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise DiacritizerError(f"{folder} is not empty. {remedy}")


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
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        write_file(folder / name, content)
    checksums = {name: sha256(content) for name, content in files.items()}
    write_json(folder / RECORD, {"format": RUN_FORMAT, **description, "scores": scores, "files": checksums})
    return open_run(folder)
