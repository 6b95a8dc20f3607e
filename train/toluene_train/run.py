"""A run's folder, and the checkpoint from which it resumes."""

import io
import pickle
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch

from .engine import TrainingError
from .files import write_atomically
from .history import Round
from .learner import Learner

FORMAT = "toluene-checkpoint 2"
# Version 1 also holds the momenta of other optimisers, which are of no use to this one.
READABLE_FORMATS = ("toluene-checkpoint 1", FORMAT)


@dataclass
class Run:
    folder: Path
    learner: Learner
    rounds: list[Round] = field(default_factory=list)
    # The rated round whose network the next rating match is played against.
    anchor: int = 0

    @property
    def latest(self) -> Path:
        return self.folder / "latest.safetensors"

    def shard(self, number: int) -> Path:
        return self.folder / "shards" / f"{number:05}.safetensors"

    def snapshot(self, number: int) -> Path:
        return self.folder / "nets" / f"{number:05}.safetensors"

    def match(self, number: int) -> Path:
        return self.folder / "matches" / f"{number:05}"

    def save(self) -> None:
        state = {
            "format": FORMAT,
            "learner": self.learner.state(),
            "rounds": [asdict(done) for done in self.rounds],
            "anchor": self.anchor,
        }
        contents = io.BytesIO()
        torch.save(state, contents)
        write_atomically(self.folder / "checkpoint.pt", contents.getvalue())

    @classmethod
    def load(cls, folder: Path, device: torch.device) -> "Run | None":
        """None if the folder has no checkpoint."""
        path = folder / "checkpoint.pt"
        if not path.exists():
            return None
        try:
            state = torch.load(path, device, weights_only=True)
            if state["format"] not in READABLE_FORMATS:
                raise ValueError(f"its format is {state['format']!r}, not {FORMAT!r}")
            rounds = [Round(**done) for done in state["rounds"]]
            return cls(
                folder, Learner.from_state(state["learner"], device), rounds, state["anchor"]
            )
        except (EOFError, KeyError, OSError, RuntimeError, ValueError, pickle.PickleError) as error:
            raise TrainingError(f"cannot load the checkpoint '{path}': {error}") from error
