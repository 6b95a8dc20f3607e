"""Prove a position, every opening of a board or a suite, into one database."""

# A job is `toluene solve` on one position, with a budget. If that is not enough, the moves that it
# leaves open become positions for further jobs. When one of those is solved, its parent gets a
# *review*: a solve of one node, on the driver, with the moves' proofs in its database. The review
# says which moves are still open, or proves the parent. So every result is the engine's own, and
# this module passes proofs on without reading them.

import argparse
import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._runs import RunError, count
from . import engine
from .flags import given, refuse, refuse_standard_input
from .folder import Folder, open_folder
from .job import PRINTED, Files, Job, digest, network
from .pool import Pool
from .tree import Move, Position, Tree

ENGINE_COMMAND = "solve"
EXAMPLE = "--dir 8x8 --size 8 --openings"
DATABASE = "solved.db"
# In a shard: every proof that it made, and only those of its position and the moves.
PROOFS, TOP_PROOFS = "all.proofs", "top.proofs"
REVIEW = "-review"
# Proof numbers grow about as this power of the nodes spent.
GROWTH = 0.7
MERGE_BATCH = 1000

Report = dict[str, Any]


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--job-nodes", type=count, default=200_000, metavar="N", help="in a job [default: 200000]")
    add("--db", type=Path, metavar="FILE", help=f"add the proofs to this [default: DIR/{DATABASE}]")
    add("--threads", default="1", metavar="N", help="within a job [default: 1]")
    add("--memory", metavar="MB", help="the most that a job's table may take")
    add("--set", nargs=2, action="append", default=[], metavar=("KEY", "VALUE"), help="a setting")
    add("--net", type=Path, metavar="FILE", help="the network, which is sent to the workers")
    add("--json", action="store_true", help="print the result as JSON")


def name_of(position: Position) -> str:
    return digest("/".join(position).encode())


def position_in(report: Report, size: str, to_move: str) -> Position:
    return Position(size, " ".join(report["black"]), " ".join(report["white"]), to_move)


def moves_in(report: Report, budget: int) -> dict[Position, Move]:
    """Numbers compare only at equal effort, so each is scaled up to that of a whole job."""
    opponent = "white" if report["to_move"] == "black" else "black"
    candidates, moves = report["candidates"], {}
    # A move that the search has not tried is outside its focus, however low its guess.
    floor = max((one["proof"] for one in candidates if one["nodes"]), default=0)
    for one in candidates:
        position = position_in(one, report["size"], opponent)
        proof = one["proof"] + (0 if one["nodes"] else floor)
        scaled = proof * (budget / max(one["nodes"], 1)) ** GROWTH
        moves[position] = Move(position, scaled, one["disproof"], proof < one["disproof"])
    return moves


def solving(
    position: Position, flags: list[str], inputs: Files, known: Sequence[bytes] = ()
) -> Job:
    """The job that solves `position`, starting from the `known` exports."""
    sources = {f"{number}.proofs": proofs for number, proofs in enumerate(known)}
    merge = [["db", "merge", "job.db", *sources]] if sources else []
    solve = ["solve", "--size", position.size, "--to-move", position.to_move]
    solve += ["--black", position.black, "--white", position.white]
    solve += ["--db", "job.db", "--top-proofs", TOP_PROOFS, "--json", "--quiet", *flags]
    export = ["db", "export", "job.db", PROOFS]
    return Job([*merge, solve, export], inputs | sources, [PROOFS, TOP_PROOFS], reporter=-2)


@dataclass
class Solve:
    folder: Folder
    tree: Tree
    budget: int
    # The flags and files of jobs and reviews, and the flags of jobs alone.
    flags: list[str]
    inputs: Files
    job_flags: list[str]

    def next_job(self) -> tuple[Position, Job] | None:
        position = self.tree.start_next()
        flags = [*self.flags, *self.job_flags, f"--nodes={self.budget}"]
        return None if position is None else (position, solving(position, flags, self.inputs))

    def load_finished(self, positions: list[Position]) -> None:
        for position in positions:
            is_new = position not in self.tree.moves and position not in self.tree.solved
            if is_new and self.folder.has(name_of(position)):
                self._load(position)

    def _latest(self, position: Position, member: str) -> bytes:
        name = name_of(position)
        return self.folder.read(name + REVIEW if self.folder.has(name + REVIEW) else name, member)

    def _load(self, position: Position) -> None:
        """Puts a position's shards into the tree, and makes the reviews that they call for."""
        report = json.loads(self._latest(position, PRINTED))
        if report["winner"] is not None:
            self.tree.set_moves(position, None)
            for parent in self.tree.parents(position):
                self._review(parent)
            return
        # A review knows better which moves are open, and the job how hard they are.
        searched = moves_in(json.loads(self.folder.read(name_of(position), PRINTED)), self.budget)
        moves = [searched.get(child, move) for child, move in moves_in(report, self.budget).items()]
        self.tree.set_moves(position, moves)
        self.load_finished([move.position for move in moves])
        self._review(position)

    def _review(self, position: Position) -> None:
        children = [move.position for move in self.tree.moves.get(position, [])]
        solved = [child for child in children if child in self.tree.solved]
        if not solved:
            return
        known = [self._latest(one, TOP_PROOFS) for one in [position, *solved]]
        files = solving(position, [*self.flags, "--nodes=1"], self.inputs, known).run()
        report = json.loads(files[PRINTED])
        if report["winner"] is None and moves_in(report, 1).keys() & set(solved):
            raise RunError(f"toluene does not accept the proof of a move in {position}")
        self.folder.save(name_of(position) + REVIEW, files)
        self._load(position)


def work(solve: Solve, pool: Pool[Position]) -> None:
    tree = solve.tree
    for jobs, (position, files) in enumerate(pool.run(solve.next_job), 1):
        solve.folder.save(name_of(position), files)
        solve.load_finished([position])
        for needless in [other for other in pool.running if not tree.matters(other)]:
            pool.cancel(needless)
            tree.stop(needless)
        solved = len(tree.solved.intersection(tree.roots))
        pool.progress(f"{solved} of {len(tree.roots)} positions solved; {jobs} more jobs done")


def merge(folder: Folder, database: Path) -> str:
    """Adds every shard's proofs to the database, and says what they cost."""
    names = folder.names()
    for start in range(0, len(names), MERGE_BATCH):
        with tempfile.TemporaryDirectory(dir=folder.path) as scratch:
            for name in names[start : start + MERGE_BATCH]:
                for member in (PROOFS, TOP_PROOFS):
                    Path(scratch, f"{name}-{member}").write_bytes(folder.read(name, member))
            sources = [path.name for path in Path(scratch).iterdir()]
            engine.run(["db", "merge", database.absolute(), *sources], Path(scratch))
    jobs = [json.loads(folder.read(name, PRINTED)) for name in names if not name.endswith(REVIEW)]
    nodes, seconds = (sum(job[key] for job in jobs) for key in ("nodes", "seconds"))
    return f"{len(jobs)} jobs took {nodes} nodes and {seconds:.1f} s; the proofs are in {database}"


def run(options: argparse.Namespace, selection: list[str], pool: Pool[Position]) -> str:
    refuse(selection, "--all", "--time", "--nodes", "--top-proofs")
    if not any(word.startswith(("--openings", "--suite")) for word in selection):
        refuse_standard_input()
    net_flags, inputs = network(options.net)
    flags = [word for pair in options.set for word in ("--set", *pair)]
    # With one node, a solve does no more than name the positions and look them up.
    look_up = ["solve", *selection, *flags, *given(options, "net"), "--nodes=1", "--quiet"]

    def rows(*more_flags: str) -> list[tuple[Position, Report]]:
        report = json.loads(engine.run([*look_up, "--json", *more_flags]))
        listed = report.get("rows", [report])
        return [(position_in(row, row["size"], row["to_move"]), row) for row in listed]

    settings = {
        "command": "solve",
        "list of positions": ["/".join(position) for position, _ in rows()],
        "--job-nodes": options.job_nodes,
        "flags": flags,
    }
    with open_folder(options.dir, settings, inputs) as folder:
        database = options.db or folder.path / DATABASE
        roots = [position for position, row in rows(f"--db={database}") if not row["winner"]]
        job_flags = given(options, "threads", "memory")
        solve = Solve(folder, Tree(roots), options.job_nodes, flags + net_flags, inputs, job_flags)
        solve.load_finished(roots)
        work(solve, pool)
        pool.tell(merge(folder, database))
        answer = [*look_up, f"--db={database}", *given(options, "json")]
        return engine.run(answer, may_run_out=False).decode()
