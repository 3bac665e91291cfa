"""The `diacritizer` command: finds the subcommand, and turns a user's mistake into one line."""

import importlib
import os
import signal
import sys
from typing import NoReturn

import click

from diacritizer.errors import DiacritizerError
from diacritizer.version import __version__

COMMANDS = ["apply", "strip", "buckwalter", "score", "train", "evaluate", "compare", "check", "doctor"]


class LazyGroup(click.Group):
    """Imports only the command that is asked for, so that each starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return importlib.import_module(f"diacritizer.cli.{name}").command if name in COMMANDS else None


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="diacritizer")
def commands() -> None:
    """Restore the marks of Arabic text, and train, score and compare the models that do it.

    \b
    Example:
      diacritizer apply story.txt -o marked.txt
    """


def main() -> NoReturn:
    run_command(commands, "diacritizer")


def run_command(command: click.Command, name: str | None = None) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # Leave by an exception, so that an unfinished file is removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        sys.exit(command.main(prog_name=name, standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        sys.exit(2)
    except click.UsageError as error:
        _fail(f"{error.format_message()} See `{error.ctx.command_path if error.ctx else 'diacritizer'} --help`.", 2)
    except click.Abort:
        _fail("Interrupted.", 130)
    except DiacritizerError as error:
        _fail(str(error))
    except MemoryError:
        _fail("Out of memory. Try a smaller input, network or batch.")
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit would try the failed write again
        _fail(f"{error.filename or 'Cannot go on'}: {error.strerror or error}.")


def _fail(message: str, status: int = 1) -> NoReturn:
    click.echo(f"diacritizer: {' '.join(message.split())}", err=True)
    sys.exit(status)
