"""Set runs, and other systems' outputs, side by side on one gold text."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from diacritizer.display import html, tables
from diacritizer.errors import DiacritizerError
from diacritizer.files import read_text
from diacritizer.runs.folder import Run, open_run, runs_within
from diacritizer.runs.sweeps import differing_settings, seed_summary
from diacritizer.scoring.score import Score, score
from diacritizer.scoring.significance import METHOD


@dataclass(frozen=True)
class Entry:
    name: str
    score: Score
    run: Run | None


@dataclass(frozen=True)
class Comparison:
    """Its entries are ranked by DER, the best first."""

    entries: list[Entry]
    part: str
    relaxed: bool

    def __getitem__(self, name: str) -> Score:
        return {entry.name: entry.score for entry in self.entries}[name]

    def score_rows(self) -> list[list[str]]:
        rows = [["System", "DER", "95% interval", "WER", "DER, last", "HTK %Corr", "ΔDER", "p", "Epoch, s"]]
        best = self.entries[0].score
        for entry in self.entries:
            figures = entry.score.as_dict()
            der, wer, last, correction = (
                "" if figures[key] is None else f"{figures[key]:.2f}"
                for key in ("der", "wer", "der_last", "correction_rate")
            )
            gap = None if entry.score is best else entry.score.against(best)
            paired = [f"{gap.points:.2f} {_interval(gap.interval)}", f"{gap.p_value:.4f}"] if gap else ["", ""]
            seconds = entry.run and entry.run.epoch_seconds
            rows.append(
                [
                    entry.name,
                    der,
                    _interval(entry.score.interval()),
                    wer,
                    last,
                    correction,
                    *paired,
                    f"{seconds:.1f}" if seconds else "",
                ]
            )
        return rows

    def tables(self) -> list[list[list[str]]]:
        """The scores; then, where there are any, the settings that differ and the spread over seeds."""
        named = {entry.name: entry.run for entry in self.entries if entry.run}
        runs, parts = list(named.values()), [self.score_rows()]
        if differing := differing_settings(runs):
            parts.append([["Setting", *named], *([key, *values] for key, values in differing.items())])
        if "seed" in differing and len(summary := seed_summary(runs, self.part, self.relaxed)) <= len(runs):
            parts.append(summary)
        return parts

    @property
    def method(self) -> str:
        best = self.entries[0].score
        method = METHOD if best.pair.unit_starts is best.pair.line_starts else METHOD.replace("lines", "runs of words")
        return f"Scored on {self.part}: {best.signature}. Intervals: {method}."

    def format(self, style: str = "text") -> str:
        """As text, markdown, csv or latex. CSV holds one table, the scores, with a column for the signature."""
        if style == "csv":
            heading, *rows = self.score_rows()
            return tables.comma_separated(
                [[*heading, "Signature"], *([*row, self.entries[0].score.signature] for row in rows)]
            )
        return "\n\n".join([*map(tables.FORMATS[style], self.tables()), "% " * (style == "latex") + self.method])

    def __repr__(self) -> str:
        return self.format()

    def _repr_html_(self) -> str:
        return "".join(map(html.table, self.tables())) + html.note(self.method)


def compare(
    paths: Iterable[str | Path],
    gold: str | None = None,
    part: str | None = None,
    relaxed: bool = False,
    encoding: str = "utf-8",
) -> Comparison:
    """Each path is a run, a folder of runs, or a file of another system's output.

    Files are scored against the marked text `gold`, or else the runs' own. `part` is test if every run has it.
    """
    systems = [path for given in map(Path, paths) for path in runs_within(given)]
    runs = {path: open_run(path) for path in systems if path.is_dir()}
    part = part or ("test" if all("test" in run.parts for run in runs.values()) else "dev")
    if gold is None and not runs:
        raise DiacritizerError("Output files need a gold text. Give one with --gold, or add a run that has it.")
    gold = next(iter(runs.values())).gold(part) if gold is None else gold
    signature = score(gold, gold, relaxed).signature

    entries = []
    names = [path.resolve().name for path in systems]
    for path, name in zip(systems, names, strict=True):
        run = runs.get(path)
        texts = (run.gold(part), run.predicted(part)) if run else (gold, read_text(path, encoding))
        try:
            scored = score(*texts, relaxed)
        except DiacritizerError as error:
            raise DiacritizerError(f"{path}: {error}") from error
        if scored.signature != signature:
            raise DiacritizerError(
                f"{path} was scored on different data from the others, so it cannot be ranked with them. "
                "Score its model on the same text with `diacritizer evaluate`."
            )
        entries.append(Entry(name if names.count(name) == 1 else str(path), scored, run))
    return Comparison(sorted(entries, key=lambda entry: entry.score.der), part, relaxed)


def _interval(bounds: tuple[float, float]) -> str:
    return f"[{bounds[0]:.2f}, {bounds[1]:.2f}]"
