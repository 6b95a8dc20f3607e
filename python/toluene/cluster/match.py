"""Play a match or an event, into an ordinary match folder."""

import argparse
import json
import tempfile
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from .._files import check_apart
from .._runs import RunError, count
from . import engine
from .flags import given, refuse
from .folder import open_folder
from .job import Files, Job, unpack
from .pool import Pool

ENGINE_COMMAND = "match"
EXAMPLE = (
    "--dir results --games 1000 --each 'param_mohex max_time 0.1' \\\n"
    "      --engine 'toluene --no-book --net new.safetensors' --send new.safetensors \\\n"
    "      --engine 'toluene --no-book'"
)
HEADER, RESULTS, REPORT = "match.json", "results.jsonl", "report.txt"
# The match's folder on a worker, beside the files that were sent.
PART = ".match"


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--job-games", type=count, default=10, metavar="N", help="games in a job [default: 10]")
    add(
        "--send",
        type=sent_file,
        action="append",
        default=[],
        metavar="FILE",
        help="a file that an engine opens by this relative path; may be repeated",
    )
    add("--concurrency", "-j", metavar="N", help="games at once within a job [default: 1]")
    add("--timeout", metavar="SECONDS", help="for one command of an engine [default: 300]")
    add("--json", action="store_true", help="print the summary as JSON")
    add("--csv", action="store_true", help="print the cross-table as CSV")


def sent_file(text: str) -> Path:
    if Path(text).is_absolute() or ".." in Path(text).parts:
        raise argparse.ArgumentTypeError(f"'{text}' is not a relative path below this folder")
    return Path(text)


def run(options: argparse.Namespace, flags: list[str], pool: Pool[range]) -> str:
    refuse(flags, "--report", "--only", "--merge")
    sent = {path.as_posix(): path.read_bytes() for path in options.send}
    check_apart(options.send, [options.dir / name for name in (HEADER, RESULTS, REPORT)])
    # The match's own header holds the flags, and `toluene match` refuses any that differ.
    with open_folder(options.dir, {"command": "match"}, sent) as folder:
        here = f"--dir={folder.path}"
        summary = json.loads(engine.run(["match", here, *flags, "--json", "--merge"]))
        rules = json.loads((folder.path / HEADER).read_bytes())
        # Games beyond a lowered --games stay planned, and a worker does not see them.
        rules["plan"]["games"] = summary["planned_games"]
        header = {f"{PART}/{HEADER}": json.dumps(rules).encode()}
        play = ["match", "--dir", PART, "--resume", "--quiet"]
        play += given(options, "concurrency", "timeout")

        def job(games: range) -> Job:
            command = [*play, "--only", f"{games[0]}-{games[-1]}"]
            return Job([command], sent | header, [f"{PART}/{RESULTS}"])

        planned = 0 if is_decided(summary) else summary["planned_games"]
        parts = missing_games(folder.path, planned, options.job_games)
        jobs = ((games, job(games)) for games in parts)
        try:
            for _, files in pool.run(lambda: next(jobs, None)):
                summary = merge(folder.path, header | files)
                pool.progress(f"{summary['games']} of {summary['planned_games']} games")
                if is_decided(summary):
                    break
        except RunError as error:
            advice = "Jobs run in a temporary folder, with only the files named by --send"
            raise RunError(f"{error}\n{advice}") from error
        report = ["match", f"--report={folder.path}", *given(options, "json", "csv")]
        return engine.run(report).decode()


def missing_games(folder: Path, planned: int, most: int) -> Iterator[range]:
    """Runs of consecutive numbers. They keep to a fixed grid, so a resumed job is the same job."""
    lines = (folder / RESULTS).read_bytes().splitlines()
    played = {json.loads(line)["game"] for line in lines if line.strip()}
    for start in range(1, planned + 1, most):
        block = range(start, min(start + most, planned + 1))
        for is_played, games in groupby(block, played.__contains__):
            if not is_played:
                numbers = list(games)
                yield range(numbers[0], numbers[-1] + 1)


def merge(folder: Path, part: Files) -> dict[str, Any]:
    """Adds a job's games to the match, and returns its summary."""
    with tempfile.TemporaryDirectory() as scratch:
        unpack(part, Path(scratch))
        command = ["match", f"--dir={folder}", "--resume", "--json", "--merge", Path(scratch, PART)]
        return dict(json.loads(engine.run(command)))


def is_decided(summary: dict[str, Any]) -> bool:
    return summary["sprt"] is not None and summary["sprt"]["accepted"] is not None
