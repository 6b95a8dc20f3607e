"""A match between two networks on several boards, from openings that are even."""

import json
import math
import shlex
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import Network, play_match
from ..openings import even_openings

SETUP = (
    "param_mohex max_games 32",
    "param_mohex knowledge_threshold 0",
    "param_mohex resign_threshold 0.01",
)
# A deficit of this many standard errors is no accident.
CLEAR_DEFICIT = 1.96


@dataclass(frozen=True)
class Score:
    """A challenger's wins and games, by board."""

    wins: Counter[str]
    games: Counter[str]

    def elo(self) -> float:
        """Half a game is added to each side, so that a sweep is finite."""
        wins, games = self.wins.total(), self.games.total()
        return 400 * math.log10((wins + 0.5) / (games - wins + 0.5))

    def is_better(self) -> bool:
        """Whether it won the match, and was not clearly worse on any one board."""
        deficits = ((games - 2 * self.wins[it]) / games**0.5 for it, games in self.games.items())
        return self.elo() > 0 and max(deficits) < CLEAR_DEFICIT

    def __str__(self) -> str:
        return ", ".join(f"{it} {self.wins[it]}/{self.games[it]}" for it in sorted(self.games))


@dataclass(frozen=True)
class Rating:
    # The words that start the engine.
    program: Sequence[str]
    sizes: Sequence[int]
    pairs: int

    def play(self, challenger: Path, holder: Path, folder: Path, seed: int, threads: int) -> Score:
        pairs, judge = math.ceil(self.pairs / len(self.sizes)), Network(holder)
        command = [*self.program, "--no-book", f"--seed={seed}", "--net"]
        with tempfile.TemporaryDirectory() as scratch:
            for size in self.sizes:
                openings = "\n".join(even_openings(judge, size, pairs, seed))
                Path(scratch, f"{size}x{size}").write_text(openings)
            summary = play_match(
                folder,
                [shlex.join([*command, str(path)]) for path in (challenger, holder)],
                sizes=self.sizes,
                games=2 * pairs * len(self.sizes),
                setup=SETUP,
                openings=Path(scratch, "{size}"),
                concurrency=threads,
            )
        games = [json.loads(line) for line in (folder / "results.jsonl").read_bytes().splitlines()]
        won = (one for one in games if one[one["winner"]]["name"] == summary["engines"][0]["name"])
        return Score(Counter(one["size"] for one in won), Counter(one["size"] for one in games))
