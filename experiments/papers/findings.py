"""Every figure of the reproduction, as it is stored in papers.json."""

from dataclasses import asdict
from typing import Any

from diacritizer.corpus.cleaning import short_clauses
from diacritizer.corpus.splits import Split
from diacritizer.runs.folder import Run
from diacritizer.runtime.loading import load_model
from diacritizer.runtime.pipeline import predict_unconstrained
from diacritizer.scoring.score import Score, score
from diacritizer.text.marks import strip

#: The paper's two columns, by its own count.
PAPER_METRICS = {"der_all": "der_paper", "der_last": "der_last_paper"}
#: Khorsheed tested on 3,000 sentences or more.
TEST_SENTENCES = 3000


def gather(runs: dict[str, Run], split: Split, timing: dict[str, dict]) -> dict[str, Any]:
    scores = {name: {part: run.score(part) for part in run.parts} for name, run in runs.items()}
    findings: dict[str, Any] = {}
    for name, run in runs.items():
        by_text = {part: _figures(scored) for part, scored in scores[name].items()}
        own = (
            _khorsheed(run, split)
            if "hmm" in run.record["settings"]
            else _moumen(run, by_text["dev"], scores[name]["dev"])
        )
        findings[name] = own | by_text | {"settings": run.record["settings"]}
    findings["gru_less_lstm"] = {
        f"{layout}, {part}": {
            column: asdict(scores[f"gru{suffix}"][part].against(scores[f"lstm{suffix}"][part], metric))
            for column, metric in PAPER_METRICS.items()
        }
        for layout, suffix in (("forward", ""), ("bidirectional", "_bidirectional"))
        for part in ("dev", "test")
    }
    return findings | {
        "timing": timing,
        "data": runs["gru"].record["data"],
        "provenance": runs["gru"].record["provenance"],
    }


def _figures(scored: Score) -> dict[str, Any]:
    return scored.as_dict() | {
        "intervals": {metric: scored.interval(metric) for metric in (*PAPER_METRICS.values(), "der", "correction_rate")}
    }


def _moumen(run: Run, dev: dict[str, Any], scored: Score) -> dict[str, Any]:
    columns = {column: dev[metric] for column, metric in PAPER_METRICS.items()}
    return columns | {
        "epoch_seconds": run.epoch_seconds,
        "categories": scored.categories(),
        "curve": run.record["curve"],
    }


def _khorsheed(run: Run, split: Split) -> dict[str, Any]:
    model, by_text = load_model(run.folder), {}
    trained_on = short_clauses(split.train)[: run.record["settings"]["hmm"]["sentences"]]
    for name, lines in (("seen", trained_on), ("unseen", short_clauses(split.test))):
        gold = "\n".join(lines[:TEST_SENTENCES])
        scored = score(gold, predict_unconstrained(strip(gold), model).marked)
        by_text[name] = _figures(scored) | {
            "sentences": len(lines[:TEST_SENTENCES]),
            "summary": scored.alignment.summary(),
        }
    return {"correction_rate": by_text["unseen"]["correction_rate"], **by_text}
