"""Build an opening book, with a job for each first move or --line at a time."""

# Each line has a book of its own, which its jobs grow in turn; their merge is the result. Within
# a line the engine chooses the positions. Between lines the driver does: a line grows in
# proportion to the chance that a game begins with it.

import argparse
import math
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .. import Book, Game
from .._files import check_apart
from .._runs import count
from . import engine
from .flags import given, refuse
from .folder import Folder, open_folder
from .job import Job, digest, network, unpack
from .pool import Pool

ENGINE_COMMAND = "book build"
EXAMPLE = "--dir 11x11 --size 11 --positions 20000"
BOOK, MERGED = "line.book", "merged.book"
# In a shard: the size that its job was asked to reach.
ASKED = "asked"


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--size", type=size, required=True, help="the board, such as 11 or 7x5")
    add("--line", action="append", metavar="MOVES", help="grow only from these; may be repeated")
    add("--positions", type=count, metavar="N", help="the size to reach")
    add("--job-positions", type=count, default=20, metavar="N", help="in a job [default: 20]")
    add("--from", type=Path, dest="start", metavar="FILE", help="extend this book, in a copy")
    add("--prove", action="store_true", help="solve every position")
    add("--no-swap", action="store_true", help="deepen the strongest first moves")
    add("--threads", type=count, default=1, metavar="N", help="within a job [default: 1]")
    add("--net", type=Path, metavar="FILE", help="the network, which is sent to the workers")


def size(text: str) -> tuple[int, int]:
    try:
        return Game(text).size
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


@dataclass(eq=False)
class Line:
    moves: str
    # The size of its book, and the size that its running or last job was asked for.
    positions: int
    asked: int | None = None
    # The responder's.
    win_rate: float = 0.5
    is_complete: bool = False

    @property
    def name(self) -> str:
        return digest(self.moves.encode())

    def load(self, folder: Folder, size: str) -> None:
        book, game = Book.from_bytes(folder.read(self.name, BOOK)), Game(size)
        self.positions = self.asked = len(book)
        self.is_complete = self.positions < int(folder.read(self.name, ASKED))
        for move in self.moves.split():
            game.play(move)
        estimates = (win_rate for _, win_rate, proved in book.moves(game) if not proved)
        self.win_rate = next(estimates, 0.5)


class Build:
    def __init__(self, options: argparse.Namespace, flags: list[str], pool: Pool[Line]) -> None:
        self.options, self.pool = options, pool
        net_flags, self.inputs = network(options.net)
        self.size = "{}x{}".format(*options.size)
        self.flags = [*flags, *net_flags, *given(options, "prove", "threads")]
        if options.start:
            self.inputs[BOOK] = options.start.read_bytes()
        self.start = len(Book(options.start)) if options.start else 0
        lines = options.line or Game(options.size).distinct_openings()
        tidy = dict.fromkeys(" ".join(line.lower().replace(",", " ").split()) for line in lines)
        self.lines = [Line(moves, self.start) for moves in tidy]
        self.target = options.positions or (math.inf if options.prove else 0)
        # The positions that were in more than one line at the last merge.
        self.overlap = 0

    def grow(self, folder: Folder) -> bool:
        """Returns whether there was anything to do."""
        worked = False
        for line, files in self.pool.run(lambda: self.next_job(folder)):
            folder.save(line.name, files | {ASKED: str(line.asked).encode()})
            line.load(folder, self.size)
            self.pool.progress(f"{self.positions()} positions")
            worked = True
        return worked

    def positions(self) -> int:
        return self.start + sum(line.positions - self.start for line in self.lines) - self.overlap

    def cost(self, line: Line) -> float:
        concession = line.win_rate if self.options.no_swap else abs(line.win_rate - 0.5)
        depth = math.log(max(line.positions - self.start, 1))
        return depth + (0 if self.options.line else Book.OPENER_SENSITIVITY * concession)

    def next_job(self, folder: Folder) -> tuple[Line, Job] | None:
        growing = [line for line in self.lines if not line.is_complete]
        idle = [line for line in growing if line not in self.pool.running]
        if line := next((line for line in idle if line.asked is None), None):
            # With nothing asked for, the engine judges the line's own position.
            line.asked = 0
            return line, self.job(line, {})
        promised = sum(max((one.asked or 0) - one.positions, 0) for one in self.pool.running)
        room = self.target - self.positions() - promised
        line = min(idle, key=self.cost, default=None)
        if line is None or room <= 0:
            return None
        # A worker rather waits than spends the book on a line that is far less likely.
        if self.target < math.inf and self.cost(line) > min(map(self.cost, growing)) + 1:
            return None
        doubling = max(line.positions - self.start, 2)
        line.asked = line.positions + int(min(room, doubling, self.options.job_positions))
        return line, self.job(line, {BOOK: folder.read(line.name, BOOK)})

    def job(self, line: Line, book: dict[str, bytes]) -> Job:
        build = ["book", "build", BOOK, "--size", self.size, f"--line={line.moves}", "--quiet"]
        return Job([[*build, f"--positions={line.asked}", *self.flags]], self.inputs | book, [BOOK])

    def merge(self, folder: Folder) -> str:
        with tempfile.TemporaryDirectory() as scratch:
            for line in self.lines:
                unpack({line.name: folder.read(line.name, BOOK)}, Path(scratch))
            sources = [Path(scratch, line.name) for line in self.lines]
            summary = engine.run(["book", "merge", "--", folder.path / MERGED, *sources])
        self.overlap += self.positions() - len(Book(folder.path / MERGED))
        return summary.decode()


def run(options: argparse.Namespace, flags: list[str], pool: Pool[Line]) -> str:
    refuse(flags, "--db", "--time")
    build = Build(options, flags, pool)
    settings = {
        "command": "book",
        "--size": build.size,
        "--line": options.line and [line.moves for line in build.lines],
        "--prove": options.prove,
        "--no-swap": options.no_swap,
        "flags": flags,
    }
    check_apart([options.start, options.net], [options.dir / MERGED])
    with open_folder(options.dir, settings, build.inputs, MERGED) as folder:
        for line in build.lines:
            if folder.has(line.name):
                line.load(folder, build.size)
        build.grow(folder)
        summary = build.merge(folder)
        # Transpositions between lines count once, so the merged book may fall short.
        while build.grow(folder):
            summary = build.merge(folder)
        return summary
