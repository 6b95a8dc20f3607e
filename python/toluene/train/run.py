"""A run's folder, and the checkpoint from which it resumes."""

import io
import pickle
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch

from .._files import check_format, write_atomically
from .._runs import RunError
from .history import Round
from .learner import Learner

FORMAT = "toluene-checkpoint 2"
# Version 1 also holds the momenta of other optimisers, which are of no use to this one.
READABLE_FORMATS = ("toluene-checkpoint 1", FORMAT)
CHECKPOINT = "checkpoint.pt"


@dataclass
class Run:
    folder: Path
    learner: Learner
    rounds: list[Round] = field(default_factory=list)
    # The rated round whose network is the best so far. Each rating match is played against it.
    anchor: int = 0

    @property
    def latest(self) -> Path:
        return self.folder / "latest.safetensors"

    @property
    def best(self) -> Path:
        return self.folder / "best.safetensors"

    @property
    def table(self) -> Path:
        return self.folder / "history.csv"

    @property
    def plot(self) -> Path:
        return self.folder / "elo.svg"

    def shard(self, number: int) -> Path:
        return self.folder / "shards" / f"{number:05}.safetensors"

    def snapshot(self, number: int) -> Path:
        return self.folder / "nets" / f"{number:05}.safetensors"

    def match(self, number: int) -> Path:
        return self.folder / "matches" / f"{number:05}"

    def rewritten_files(self) -> list[Path]:
        return [self.latest, self.best, self.folder / CHECKPOINT, self.table, self.plot]

    def files_of_round(self, number: int) -> list[Path]:
        return [self.shard(number), self.snapshot(number), self.match(number)]

    def discard_unfinished_round(self) -> None:
        """A match that had other flags could not be resumed."""
        number = len(self.rounds)
        self.shard(number).unlink(missing_ok=True)
        shutil.rmtree(self.match(number), ignore_errors=True)

    def save(self) -> None:
        state = {
            "format": FORMAT,
            "learner": self.learner.state(),
            "rounds": [asdict(done) for done in self.rounds],
            "anchor": self.anchor,
        }
        contents = io.BytesIO()
        torch.save(state, contents)
        write_atomically(self.folder / CHECKPOINT, contents.getvalue())

    @classmethod
    def load(cls, folder: Path, device: torch.device) -> "Run | None":
        """None if the folder has no checkpoint."""
        path = folder / CHECKPOINT
        if not path.exists():
            return None
        try:
            state = torch.load(path, device, weights_only=True)
            check_format(state["format"], *READABLE_FORMATS)
            rounds = [Round(**done) for done in state["rounds"]]
            return cls(
                folder, Learner.from_state(state["learner"], device), rounds, state["anchor"]
            )
        except (EOFError, KeyError, OSError, RuntimeError, ValueError, pickle.PickleError) as error:
            raise RunError(f"cannot load the checkpoint '{path}': {error}") from error
