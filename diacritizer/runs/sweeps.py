"""Sweeps: every combination of some settings, what differs between runs, and their spread over seeds."""

import copy
import functools
import itertools
import json
import math
import re
import statistics
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from diacritizer.errors import DiacritizerError
from diacritizer.identity import flattened
from diacritizer.runs.folder import Run

MOST_RUNS = 10_000
#: The key of a sweep whose values are tables of settings that change together.
VARIANTS = "variants"


def expand_sweep(table: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """A settings file's table for each run of its [sweep], by the name of the run's folder."""
    sweep = table.pop("sweep", {})
    axes: dict[str, Any] = dict(flattened(sweep)) if isinstance(sweep, dict) else {"": None}
    for key, values in axes.items():
        if not isinstance(values, list) or not values:
            raise DiacritizerError(f"sweep.{key} must be a list of values, in a [sweep] table.")
    if not all(isinstance(variant, dict) for variant in axes.get(VARIANTS, [])):
        raise DiacritizerError(f"sweep.{VARIANTS} must be a list of tables of settings.")
    if math.prod(map(len, axes.values())) > MOST_RUNS:
        raise DiacritizerError(f"The sweep has more than {MOST_RUNS:,} runs. Give it fewer values.")
    runs: dict[str, dict[str, Any]] = {}
    for chosen in itertools.product(*map(_choices, axes, axes.values())):
        name = "_".join(label for label, _ in chosen)
        run = functools.reduce(merged, (settings for _, settings in chosen), table)
        if name in runs:
            raise DiacritizerError(f"Two runs of the sweep would both be called {name}. Make its values differ.")
        runs[name] = copy.deepcopy(run)
    return runs


def merged(under: Any, over: Any) -> Any:
    """Two tables as one, at every depth. Of two values for one key, `over` has the one that counts."""
    if not (isinstance(under, dict) and isinstance(over, dict)):
        return over
    return under | {key: merged(under.get(key), value) for key, value in over.items()}


def _choices(key: str, values: list[Any]) -> list[tuple[str, Any]]:
    """For each value of one key of the sweep, its part of a run's name and the settings that it changes."""
    if key == VARIANTS:
        return list(zip(_variant_labels(values), values, strict=True))
    labels = [_label(key, value) for value in values]
    for parent in reversed(key.split(".")):
        values = [{parent: value} for value in values]
    return list(zip(labels, values, strict=True))


def _label(key: str, value: Any) -> str:
    while isinstance(value, dict | list) and value:
        value = next(iter(value.values() if isinstance(value, dict) else value))
    stem = PurePath(value).stem.lstrip(".") if isinstance(value, str) else ""
    return re.sub(r"[^\w.-]", "-", stem or f"{key.split('.')[-1]}{value}")[:100]


def _variant_labels(variants: list[dict[str, Any]]) -> list[str]:
    """By their first setting, or by all of them if the first does not tell the variants apart."""
    labels = [[_label(*setting) for setting in flattened(variant)] or ["default"] for variant in variants]
    firsts = [first for first, *_ in labels]
    return firsts if len(set(firsts)) == len(firsts) else ["_".join(parts)[:100] for parts in labels]


def differing_settings(runs: Sequence[Run]) -> dict[str, list[str]]:
    """Each setting whose value is not the same in all the runs that have it."""
    settings = [{"system": _system(run.record["settings"]), **dict(flattened(run.record["settings"]))} for run in runs]
    keys = dict.fromkeys(key for one in settings for key in one)
    shown = {key: [_shown(one.get(key)) for one in settings] for key in keys}
    return {key: values for key, values in shown.items() if len(set(values) - {""}) > 1}


def seed_summary(runs: Sequence[Run], part: str, relaxed: bool = False) -> list[list[str]]:
    """A row for each set of settings, with the mean ± the standard deviation over its seeds."""
    differing = {key: values for key, values in differing_settings(runs).items() if key != "seed"}
    groups = defaultdict(list)
    for number, run in enumerate(runs):
        groups[tuple(values[number] for values in differing.values())].append(run)
    rows = [[*differing, "Seeds", f"DER on {part}", "WER", "DER, last", "Epoch, s"]]
    for values, group in groups.items():
        scores = [run.score(part, relaxed) for run in group]
        figures = [[getattr(score, metric) for score in scores] for metric in ("der", "wer", "der_last")]
        seconds = [run.epoch_seconds for run in group if run.epoch_seconds]
        rows.append([*values, str(len(group)), *map(mean_and_spread, [*figures, seconds])])
    return rows


def _system(settings: dict[str, Any]) -> str:
    if isinstance(settings.get("network"), dict):
        return "network with words" if settings["network"].get("words") else "network"
    return "hmm" if "hmm" in settings else "output file"


def mean_and_spread(values: list[float]) -> str:
    if len(values) < 2:
        return "".join(f"{value:.2f}" for value in values)
    return f"{statistics.mean(values):.2f} ± {statistics.stdev(values):.2f}"


def _shown(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
