"""Our model beside the other installable diacritizers: accuracy, speed, start-up and memory."""

import statistics
import tempfile
from pathlib import Path
from typing import Any

import click

from diacritizer import score, strip
from diacritizer.cli.main import run_command
from diacritizer.corpus.evaluation import fadel_test, modern_dev, wikinews
from diacritizer.display.progress import say
from diacritizer.display.tables import plain
from diacritizer.files import read_text, split_lines, write_json, write_lines
from diacritizer.runs.provenance import hardware
from experiments.benchmarks import HERE
from experiments.benchmarks.processes import APPLY, run_filter
from experiments.benchmarks.projection import project_marks

BASELINES = ("text2tashkeel", "text2tashkeel-small", "libtashkeel")
SENTENCE = "ذهب الطالب إلى المكتبة"


def measure(command: list[str], sets: dict[str, list[str]], scratch: Path) -> dict[str, Any]:
    """Speed and memory are those of the run over the first set."""
    source, target = scratch / "bare.txt", scratch / "marked.txt"
    found: dict[str, Any] = {}
    for name, gold in sets.items():
        bare = [strip(line) for line in gold]
        write_lines(source, bare)
        cost = run_filter(command, source, target)
        found.setdefault("characters_a_second", round(sum(map(len, bare)) / cost.seconds))
        found.setdefault("peak_megabytes", cost.megabytes)
        predicted = project_marks(bare, split_lines(read_text(target)))
        counts = {"strict": score(gold, predicted), "relaxed": score(gold, predicted, relaxed=True)}
        found[name] = {
            count: {"der": one.der, "wer": one.wer, "der_interval": one.interval(), "signature": one.signature}
            for count, one in counts.items()
        }
    write_lines(source, [SENTENCE])
    return found | {
        "start_up_seconds": statistics.median(run_filter(command, source, target).seconds for _ in range(5))
    }


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--baselines", required=True, help="The Python that has the baselines.")
def main(folder: Path, baselines: str) -> None:
    sets = {"fadel_test": fadel_test(), "wikinews": wikinews(), "modern_dev": modern_dev()}
    commands = {"diacritizer": APPLY, "diacritizer, 2 threads": [*APPLY, "--threads", "2"]}
    commands |= {name: [baselines, str(HERE / "run_baseline.py"), name] for name in BASELINES}
    systems = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name, command in commands.items():
            say(f"Running {name}")
            systems[name] = measure(command, sets, Path(scratch))
    folder.mkdir(parents=True, exist_ok=True)
    write_json(folder / "baselines.json", {"systems": systems, "hardware": hardware()})

    rows = [["DER, strict / relaxed", *sets, "Characters/s", "Start-up, s", "Peak MB"]]
    for name, found in systems.items():
        errors = [" / ".join(f"{count['der']:.2f}" for count in found[one].values()) for one in sets]
        rows.append(
            [
                name,
                *errors,
                f"{found['characters_a_second']:,}",
                f"{found['start_up_seconds']:.2f}",
                str(found["peak_megabytes"]),
            ]
        )
    click.echo(plain(rows))


if __name__ == "__main__":
    run_command(main)
