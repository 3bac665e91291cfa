"""Our model beside the other installable diacritizers: accuracy, speed, start-up and memory."""

import statistics
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import click

from diacritizer import score, strip
from diacritizer.cli.main import run_command
from diacritizer.corpus.evaluation import fadel_test, wikinews
from diacritizer.display.progress import say
from diacritizer.display.tables import plain
from diacritizer.files import read_text, split_lines, write_json, write_lines
from diacritizer.runs.provenance import hardware
from experiments.benchmarks import HERE
from experiments.benchmarks.processes import APPLY, Cost, run_filter
from experiments.benchmarks.projection import project_marks
from experiments.bundled_model.dev_sets import dev_sets

BASELINES = ("text2tashkeel", "text2tashkeel-small", "libtashkeel")
#: These are timed in every turn, and the others in the first alone.
TIMED_THROUGHOUT = ("diacritizer", "diacritizer, 2 threads", "text2tashkeel")
TIMED_SET, SENTENCE = "fadel-test", "ذهب الطالب إلى المكتبة"


def run_on(command: list[str], lines: list[str], scratch: Path) -> tuple[Cost, list[str]]:
    source, target = scratch / "bare.txt", scratch / "marked.txt"
    write_lines(source, map(strip, lines))
    return run_filter(command, source, target), split_lines(read_text(target))


def accuracy(gold: list[str], output: list[str]) -> dict[str, Any]:
    predicted = project_marks([strip(line) for line in gold], output)
    counts = {"strict": score(gold, predicted), "relaxed": score(gold, predicted, relaxed=True)}
    return {
        count: {"der": one.der, "wer": one.wer, "der_interval": one.interval(), "signature": one.signature}
        for count, one in counts.items()
    }


def measure(commands: dict[str, list[str]], sets: dict[str, list[str]], turns: int, scratch: Path) -> dict[str, Any]:
    """The systems take turns, so that a busy spell slows them alike, and each time is a median."""
    costs, starts = defaultdict[str, list[Cost]](list), defaultdict[str, list[float]](list)
    systems: dict[str, Any] = {name: {} for name in commands}
    for turn in range(turns):
        for name in TIMED_THROUGHOUT if turn else commands:
            say(f"Timing {name}")
            cost, output = run_on(commands[name], sets[TIMED_SET], scratch)
            costs[name].append(cost)
            starts[name] += [run_on(commands[name], [SENTENCE], scratch)[0].seconds for _ in range(3)]
            systems[name][TIMED_SET] = systems[name].get(TIMED_SET) or accuracy(sets[TIMED_SET], output)
    characters = len(strip("".join(sets[TIMED_SET])))
    for name, figures in systems.items():
        say(f"Scoring {name}")
        for part in [part for part in sets if part not in figures]:
            figures[part] = accuracy(sets[part], run_on(commands[name], sets[part], scratch)[1])
        figures["seconds"] = [cost.seconds for cost in costs[name]]
        figures["characters_a_second"] = round(characters / statistics.median(figures["seconds"]))
        figures["start_up_seconds"] = statistics.median(starts[name])
        figures["peak_megabytes"] = max(cost.megabytes for cost in costs[name])
    return systems


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--baselines", required=True, help="The Python that has the baselines.")
@click.option("--turns", default=3)
def main(folder: Path, baselines: str, turns: int) -> None:
    modern = {name: lines for name, lines in dev_sets().items() if name != "classical-dev"}
    sets = {TIMED_SET: fadel_test(), "wikinews": wikinews()} | modern
    commands = {"diacritizer": [*APPLY, "--lines"], "diacritizer, 2 threads": [*APPLY, "--lines", "--threads", "2"]}
    commands |= {name: [baselines, str(HERE / "run_baseline.py"), name] for name in BASELINES}
    with tempfile.TemporaryDirectory() as scratch:
        systems = measure(commands, sets, turns, Path(scratch))
    folder.mkdir(parents=True, exist_ok=True)
    write_json(folder / "baselines.json", {"systems": systems, "hardware": hardware()})

    rows = [["DER, strict / relaxed", *sets, "Characters/s", "Start-up, s", "Peak MB"]]
    for name, figures in systems.items():
        errors = [" / ".join(f"{count['der']:.2f}" for count in figures[part].values()) for part in sets]
        costs = (
            f"{figures['characters_a_second']:,}",
            f"{figures['start_up_seconds']:.2f}",
            str(figures["peak_megabytes"]),
        )
        rows.append([name, *errors, *costs])
    click.echo(plain(rows))


if __name__ == "__main__":
    run_command(main)
