"""Every figure of the reproduction, as it is stored in papers.json. A network's figures are means over its seeds."""

import statistics
from dataclasses import asdict
from typing import Any

import numpy as np

from diacritizer.corpus.cleaning import short_clauses
from diacritizer.corpus.splits import Split
from diacritizer.runs.folder import Run
from diacritizer.runtime.loading import load_model
from diacritizer.runtime.pipeline import predict_unconstrained
from diacritizer.scoring.mistakes import CATEGORIES
from diacritizer.scoring.rates import Tally
from diacritizer.scoring.score import Score, score
from diacritizer.text.alphabet import LINE_FEED
from diacritizer.text.marks import strip
from experiments.papers import CELLS, NETWORKS, SEED_SUFFIX
from experiments.papers.uncertainty import over_seeds

#: The paper's two columns, by its own count.
PAPER_METRICS = {"der_all": "der_paper", "der_last": "der_last_paper"}
#: Khorsheed tested on 3,000 sentences or more.
TEST_SENTENCES = 3000
HMM_RUNS = ("hmm_small", "hmm")
PARTS = ("dev", "test")
SPELLING = [category for category, group in CATEGORIES.items() if group == "Form/spelling"]


def gather(runs: dict[str, Run], split: Split, timing: dict[str, dict]) -> dict[str, Any]:
    seeds = {
        system: [run for name, run in runs.items() if name.partition(SEED_SUFFIX)[0] == system]
        for system in (*NETWORKS, *HMM_RUNS)
    }
    scores = {system: {part: [run.score(part) for run in group] for part in PARTS} for system, group in seeds.items()}
    clauses = {name: _clause_scores(runs[name], split) for name in HMM_RUNS}
    own = {name: _moumen(seeds[name], scores[name]) for name in NETWORKS}
    own |= {name: _khorsheed(clauses[name]) for name in HMM_RUNS}
    findings = {
        system: own[system]
        | {part: _figures(scores[system][part]) for part in PARTS}
        | {"settings": runs[system].record["settings"]}
        for system in seeds
    }
    findings["gru_less_lstm"] = {
        f"{layout}, {part}": {
            column: asdict(over_seeds(*(_tallies(scores[cell + suffix][part], metric) for cell in CELLS)))
            for column, metric in PAPER_METRICS.items()
        }
        for layout, suffix in (("forward", ""), ("bidirectional", "_bidirectional"))
        for part in PARTS
    }
    doubled = clauses["hmm"]["unseen"].against(clauses["hmm_small"]["unseen"], "correction_rate")
    return findings | {
        "error_shares": _error_shares(*(scores[cell]["dev"] for cell in CELLS)),
        "hmm_less_hmm_small": asdict(doubled),
        "timing": timing,
        "data": runs["gru"].record["data"],
        "provenance": runs["gru"].record["provenance"],
    }


def mean_of(values: list[Any]) -> Any:
    """Of figures that are laid out alike. Lists are cut to the shortest.

    >>> mean_of([{"name": "a", "curve": [1, 2]}, {"name": "a", "curve": [2, 2, 9]}])
    {'name': 'a', 'curve': [1.5, 2]}
    """
    if isinstance(first := values[0], dict):
        return {key: mean_of([value[key] for value in values]) for key in first}
    if isinstance(first, list):
        return [mean_of(list(column)) for column in zip(*values, strict=False)]
    return first if len(set(values)) == 1 else statistics.mean(values)


def _tallies(scores: list[Score], metric: str) -> list[Tally]:
    return [scored.tally(metric) for scored in scores]


def _figures(seeds: list[Score]) -> dict[str, Any]:
    metrics = (*PAPER_METRICS.values(), "der", "correction_rate")
    intervals = {metric: over_seeds(_tallies(seeds, metric)).interval for metric in metrics}
    return mean_of([scored.as_dict() for scored in seeds]) | {"intervals": intervals}


def _moumen(runs: list[Run], scores: dict[str, list[Score]]) -> dict[str, Any]:
    seeds = [
        {column: getattr(dev, metric) for column, metric in PAPER_METRICS.items()}
        | {"epoch_seconds": run.epoch_seconds, "categories": dev.categories(), "curve": run.record["curve"]}
        | {"dev": dev.as_dict(), "test": test.as_dict()}
        for run, dev, test in zip(runs, scores["dev"], scores["test"], strict=True)
    ]
    numbered = [{"seed": run.record["settings"]["seed"]} | seed for run, seed in zip(runs, seeds, strict=True)]
    return mean_of(seeds) | {"seeds": numbered}


def _error_shares(gru: list[Score], lstm: list[Score]) -> dict[str, Any]:
    def shares(seeds: list[Score], *categories: str) -> list[Tally]:
        return [_share_of_mistakes(scored, categories) for scored in seeds]

    apart = {category: asdict(over_seeds(shares(gru, category), shares(lstm, category))) for category in CATEGORIES}
    return {"gru_less_lstm": apart, "gru_spelling": asdict(over_seeds(shares(gru, *SPELLING)))}


def _share_of_mistakes(scored: Score, categories: tuple[str, ...]) -> Tally:
    lines = np.array([mistake.line - 1 for mistake in scored.mistakes], int)
    chosen = np.array([mistake.category in categories for mistake in scored.mistakes], bool)
    length = _line_count(scored)
    return Tally(np.bincount(lines[chosen], minlength=length), np.bincount(lines, minlength=length))


def _line_count(scored: Score) -> int:
    return int(np.count_nonzero(scored.pair.codes[:-1] == LINE_FEED)) + 1


def _clause_scores(run: Run, split: Split) -> dict[str, Score]:
    model, trained_on = load_model(run.folder), short_clauses(split.train)[: run.record["settings"]["hmm"]["sentences"]]
    texts = {"seen": trained_on, "unseen": short_clauses(split.test)}
    golds = {name: "\n".join(lines[:TEST_SENTENCES]) for name, lines in texts.items()}
    return {name: score(gold, predict_unconstrained(strip(gold), model).marked) for name, gold in golds.items()}


def _khorsheed(scores: dict[str, Score]) -> dict[str, Any]:
    by_text = {
        name: _figures([scored]) | {"sentences": _line_count(scored), "summary": scored.alignment.summary()}
        for name, scored in scores.items()
    }
    return {"correction_rate": by_text["unseen"]["correction_rate"], **by_text}
