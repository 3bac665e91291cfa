"""Read a settings file, of one run or a sweep of them, and refuse whatever cannot run."""

import re
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from diacritizer import tomlfiles
from diacritizer.errors import DiacritizerError
from diacritizer.files import SAVE_AS_UTF8, known_encoding, read_text
from diacritizer.neural.settings import STORAGE
from diacritizer.runs.fine_tuning import fine_tuning_defaults, starting_model
from diacritizer.runs.settings import BUNDLED, OWN_TEXT, PARTS, RunSettings
from diacritizer.runs.sweeps import expand_sweep, merged
from diacritizer.schema import from_table

_BACKSLASHES = "In double quotes a backslash begins an escape. Write a Windows path in 'single quotes', or with /."
_NETWORK_ONLY = ("network", "training", "init_from", "sources", "stages", "data.convention")


def read_settings(path: str | Path) -> dict[str, RunSettings]:
    """The runs of a TOML file, by name. Without a [sweep] there is one, and its name is empty.

    Raises:
        DiacritizerError: naming the first setting that is misspelt, impossible or without effect.
    """
    path = Path(path)
    text = read_text(path, remedy=SAVE_AS_UTF8)
    try:
        return {name: _run_settings(table, path.parent) for name, table in expand_sweep(_parsed(text)).items()}
    except DiacritizerError as error:
        raise DiacritizerError(f"{path}: {error}") from error


def check_settings(settings: RunSettings) -> None:
    """Raise a DiacritizerError unless the settings, wherever they come from, can run together."""
    from_table(RunSettings, asdict(settings))
    data, network = settings.data, settings.network
    if data.corpus and data.train or not (data.corpus or data.train or settings.sources):
        raise DiacritizerError("Give one of data.corpus (a public corpus) and data.train (your own files).")
    if not (data.corpus or data.train or data.dev):
        raise DiacritizerError("Give data.dev: no dev text is held out from [sources].")
    if min(data.words[:2]) < 1 or data.words[2] < 0:
        raise DiacritizerError("data.words must give training and dev at least one word each.")
    known_encoding(data.encoding)
    if network.whole_words and not network.hidden:
        raise DiacritizerError("network.whole_words needs a hidden layer. Set network.hidden, to 128 for example.")
    if network.spelling and not any(stage.misspelling for stage in settings.schedule):
        raise DiacritizerError(
            "network.spelling needs misspellings to learn from. Set training.misspelling, to 0.1 say."
        )
    if settings.training.int4_table and (not network.words or network.words.vector_size % 2):
        raise DiacritizerError("training.int4_table needs a word level with an even vector_size.")
    _check_sources(settings)


def _check_sources(settings: RunSettings) -> None:
    for name, source in settings.sources.items():
        if name == OWN_TEXT or not re.fullmatch(r"[\w-]+", name):
            raise DiacritizerError(f"A source cannot be called {name!r}. Use letters, digits and hyphens.")
        if not (source.corpus or source.files):
            raise DiacritizerError(f"Give sources.{name} a corpus or files.")
        if not any(name in settings.sources_of(stage) for stage in settings.schedule):
            raise DiacritizerError(f"sources.{name} would have no effect: no mix names it.")
        if source.labels != "given" and source.digits:
            raise DiacritizerError(f"sources.{name}.digits needs text that is already diacritized.")
        if source.labels != "self" and source.standoff:
            raise DiacritizerError(f'sources.{name}.standoff needs labels = "self", for the words that it leaves out.')
        if source.labels != "given" and name in settings.sources_of(settings.schedule[0]) and not settings.init_from:
            raise DiacritizerError(
                f"A new network cannot label sources.{name}. Use it in a later stage, or set init_from."
            )
    for stage in settings.schedule:
        for name, characters in stage.mix.items():
            if name not in settings.sources_of(stage):
                raise DiacritizerError(f"A mix names {name}, and there is no [sources.{name}].")
            if not 1000 <= characters * stage.epochs <= 1e11:
                raise DiacritizerError(
                    f"mix.{name} is in characters an epoch, such as 2e6, and cannot be {characters:g}."
                )


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomlfiles.loads(text)
    except tomlfiles.TOMLDecodeError as error:
        raise DiacritizerError(f"{error}. {_BACKSLASHES}" if re.search(r'"[^"\n]*\\', text) else str(error)) from error
    except (ValueError, RecursionError) as error:
        raise DiacritizerError("A number is too long, or a list too deeply nested.") from error


def _run_settings(table: dict[str, Any], folder: Path) -> RunSettings:
    if isinstance(table.get("training"), dict) and "init_from" in table["training"]:
        table.setdefault("init_from", table["training"].pop("init_from"))
    typed = from_table(RunSettings, table)
    _require_effect(table, typed)
    if typed.init_from:
        start = typed.init_from if typed.init_from == BUNDLED else _resolved(typed.init_from, folder)
        table = merged(fine_tuning_defaults(starting_model(start)), table) | {"init_from": start}
    stages = table.get("stages", [])
    stages = [table.get("training", {}) | stage for stage in (stages if isinstance(stages, list) else [stages])]
    settings = from_table(RunSettings, table | {"stages": stages})

    def with_paths(part: Any, *names: str) -> Any:
        return replace(part, **{name: tuple(_resolved(file, folder) for file in getattr(part, name)) for name in names})

    sources = {name: with_paths(source, "files", "standoff") for name, source in settings.sources.items()}
    settings = replace(settings, data=with_paths(settings.data, *PARTS, "exclude"), sources=sources)
    check_settings(settings)
    return settings


def _require_effect(table: dict[str, Any], settings: RunSettings) -> None:
    given = [*table, *(f"data.{key}" for key in table.get("data", {}))]
    idle = ["data.dev", "data.test", "data.encoding", "data.gaps"] if settings.data.corpus else ["data.words"]
    idle += _NETWORK_ONLY if settings.hmm else ()
    for name in given:
        if name in idle:
            raise DiacritizerError(f"{name} would have no effect beside the other settings. Remove it.")
    if any(getattr(stage, name) for stage in settings.stages for name in STORAGE):
        raise DiacritizerError("A stage cannot say how the model is stored. Move int8 and int4_table to [training].")


def _resolved(file: str, folder: Path) -> str:
    if re.search(r"[\x01-\x1f]", file):
        raise DiacritizerError(f"The path {file!r} has a control character. {_BACKSLASHES}")
    try:
        return str(folder / Path(file).expanduser())
    except RuntimeError as error:
        raise DiacritizerError(f"There is no home folder for {file}.") from error
