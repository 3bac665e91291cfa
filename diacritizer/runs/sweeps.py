"""What differs between runs' settings, and the mean and spread of runs that differ only in their seed."""

import json
import statistics
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from diacritizer.runs.folder import Run
from diacritizer.runs.settings import flattened


def differing_settings(runs: Sequence[Run]) -> dict[str, list[str]]:
    """Each setting whose value is not the same in all the runs that have it."""
    settings = [{"system": _system(run.record["settings"]), **dict(flattened(run.record["settings"]))} for run in runs]
    keys = dict.fromkeys(key for one in settings for key in one)
    shown = {key: [_shown(one.get(key)) for one in settings] for key in keys}
    return {key: values for key, values in shown.items() if len(set(values) - {""}) > 1}


def seed_summary(runs: Sequence[Run], part: str, count: str = "strict") -> list[list[str]]:
    """A row for each set of settings, with the mean ± the standard deviation over its seeds."""
    differing = {key: values for key, values in differing_settings(runs).items() if key != "seed"}
    groups = defaultdict(list)
    for number, run in enumerate(runs):
        groups[tuple(values[number] for values in differing.values())].append(run)
    rows = [[*differing, "Seeds", f"DER on {part}", "WER", "DER, last", "Epoch, s"]]
    for values, group in groups.items():
        figures = [
            [run.record["scores"][part][count][metric] for run in group] for metric in ("der", "wer", "der_last")
        ]
        seconds = [run.epoch_seconds for run in group if run.epoch_seconds]
        rows.append([*values, str(len(group)), *map(_mean_and_spread, [*figures, seconds])])
    return rows


def _system(settings: dict[str, Any]) -> str:
    if "network" in settings:
        return "network with words" if settings["network"].get("words") else "network"
    return "hmm" if "hmm" in settings else "output file"


def _mean_and_spread(values: list[float]) -> str:
    if len(values) < 2:
        return "".join(f"{value:.2f}" for value in values)
    return f"{statistics.mean(values):.2f} ± {statistics.stdev(values):.2f}"


def _shown(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
