"""Spreads Toluene's work over a Dask cluster. Run the same command again to resume."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dask.system import CPU_COUNT

from .._runs import count, run_command
from . import book, match, selfplay, solve
from .pool import Pool

COMMANDS = {"selfplay": selfplay, "match": match, "book": book, "solve": solve}


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("toluene-cluster", description=__doc__, allow_abbrev=False)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in COMMANDS.items():
        command = commands.add_parser(
            name,
            help=module.__doc__,
            description=module.__doc__,
            epilog=f"Other arguments are those of `toluene {module.ENGINE_COMMAND}`.\n\n"
            f"Example:\n  toluene-cluster {name} {module.EXAMPLE}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        command.add_argument("--dir", type=Path, required=True, help="where the run is kept")
        add = command.add_mutually_exclusive_group().add_argument
        add("--scheduler", metavar="ADDRESS", help="use the workers of this Dask scheduler")
        add("--workers", type=count, metavar="N", help="local workers [default: one a core]")
        command.add_argument("--quiet", "-q", action="store_true", help="show no progress")
        module.add_flags(command)
    return parser


def run(arguments: Sequence[str]) -> str:
    """What the command prints."""
    options, passed_on = parser().parse_known_args(arguments)
    pool: Pool[Any] = Pool(options.scheduler, options.workers or CPU_COUNT, options.quiet)
    with pool:
        return str(COMMANDS[options.command].run(options, passed_on, pool))


def main() -> None:
    run_command("toluene-cluster", lambda: print(run(sys.argv[1:]), end=""))
