"""Tunes settings by SPSA, and prints the commands that set them. Run it again to resume."""

import argparse
import csv
import io
import math
import random
import shlex
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .. import Network, play_match
from .._commands import PROGRAM
from .._files import sole_writer, write_atomically
from .._runs import RunError, count, run_command
from ..openings import even_openings
from .spsa import Setting, after_match, estimate, moved


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("toluene-tune", description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="where the run is kept")
    add(
        "--tune",
        nargs=3,
        action="append",
        required=True,
        metavar=("COMMAND", "START", "STEP"),
        help="a setting, as 'param_mohex puct_constant' 0.45 0.15; may be repeated",
    )
    add("--each", action="append", default=[], metavar="GTP", help="a set-up command for both")
    add("--engine", help="a command line; the default is the package's own, without a book")
    add("--size", type=count, default=13, help="the board (default: 13)")
    add("--games", type=count, default=2000, help="the games of the whole run (default: 2000)")
    add("-j", "--concurrency", type=count, default=1, help="games at once (default: 1)")
    add("--seed", type=count, default=1, help="seeds the games (default: 1)")
    return parser


def setting_of(command: str, start: str, step: str) -> Setting:
    setting = Setting(command, float(start), float(step), (start + step).isdecimal())
    if not 0 < setting.step <= setting.start < math.inf:
        raise RunError(f"the step of '{command}' must be above 0, and at most its start")
    return setting


def read_history(path: Path, header: Sequence[str]) -> list[list[float]]:
    """Each row has the games so far, and then the values."""
    with path.open(newline="", encoding="utf-8-sig") as file:
        rows = [row for row in csv.reader(file) if row]
    if len(rows) < 2 or rows[0] != header or any(len(row) != len(header) for row in rows):
        raise RunError(f"'{path}' is not a run of these settings; give another folder")
    return [[float(field) for field in row] for row in rows[1:]]


def write_history(path: Path, header: Sequence[str], history: Sequence[Sequence[float]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([header, *([int(games), *values] for games, *values in history)])
    write_atomically(path, text.getvalue().encode())


def first_lead(options: argparse.Namespace, setups: Sequence[str], seed: int) -> int:
    """Plays a pair of games for each game at once, and returns the lead of the first set-up."""
    program = shlex.join([*PROGRAM, "--no-book"]) if options.engine is None else options.engine
    with tempfile.TemporaryDirectory() as scratch:
        openings = Path(scratch, "openings")
        lines = even_openings(Network(), options.size, options.concurrency, seed)
        openings.write_text("\n".join(lines))
        configs = [Path(scratch, name) for name in ("first", "second")]
        for config, setup in zip(configs, setups, strict=True):
            config.write_text(setup)
        summary = play_match(
            Path(scratch, "match"),
            [f"{program} --seed={seed} --config {shlex.quote(str(it))}" for it in configs],
            sizes=[options.size],
            games=2 * options.concurrency,
            setup=options.each,
            openings=openings,
            concurrency=options.concurrency,
        )
    first, second = (int(engine["wins"]) for engine in summary["engines"])
    return first - second


def tune(options: argparse.Namespace) -> None:
    settings = [setting_of(*words) for words in options.tune]
    path, header = options.folder / "values.csv", ["games", *(it.command for it in settings)]
    with sole_writer(options.folder / "tune.lock", "tuner"):
        start = [[0.0, *(setting.start for setting in settings)]]
        history = read_history(path, header) if path.exists() else start
        while (games := int(history[-1][0])) < options.games:
            seed, values = options.seed << 32 | games, history[-1][1:]
            signs = random.Random(seed).choices([-1, 1], k=len(settings))
            sides = (moved(settings, values, signs, steps) for steps in (1, -1))
            setups = ["\n".join(map(Setting.text, settings, side)) for side in sides]
            values = after_match(settings, values, signs, first_lead(options, setups, seed), games)
            history.append([games + 2 * options.concurrency, *values])
            write_history(path, header, history)
            print(f"{history[-1][0]} games:", *(f"{it:.4g}" for it in values), file=sys.stderr)
    print(*map(Setting.text, settings, estimate([row[1:] for row in history])), sep="\n")


def main() -> None:
    run_command("toluene-tune", lambda: tune(parser().parse_args()))
