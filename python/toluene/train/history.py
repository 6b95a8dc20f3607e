"""What each round did, as a line of progress, a table and a plot of the Elo curve."""

import csv
import io
import itertools
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from matplotlib.figure import Figure

from .._files import write_atomically


@dataclass
class Round:
    number: int
    seconds: float
    # Processor time, over the trainer and the engine.
    core_seconds: float
    positions: int
    samples: int
    policy_loss: float
    value_loss: float
    action_loss: float
    # The rating of the network that played this round, against the first of the run.
    elo: float | None

    def __str__(self) -> str:
        rating = "" if self.elo is None else f", Elo {self.elo:+.0f}"
        return (
            f"round {self.number}: {self.seconds:.0f} s, {self.positions} positions, "
            f"{self.samples} samples, losses {self.policy_loss:.3f} policy "
            f"{self.value_loss:.4f} value {self.action_loss:.4f} action{rating}"
        )


def write_table(rounds: Sequence[Round], path: Path) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, [field.name for field in fields(Round)])
    writer.writeheader()
    writer.writerows(map(asdict, rounds))
    write_atomically(path, text.getvalue().encode())


def plot_elo(rounds: Sequence[Round], path: Path) -> None:
    hours = itertools.accumulate((done.core_seconds / 3600 for done in rounds), initial=0.0)
    rated = [
        (at, done.elo) for at, done in zip(hours, rounds, strict=False) if done.elo is not None
    ]
    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes = figure.subplots()
    axes.plot(*zip(*rated, strict=True), marker="o")
    axes.set(xlabel="Core-hours", ylabel="Elo at equal simulations")
    axes.grid(alpha=0.3)
    image = io.BytesIO()
    figure.savefig(image, format="svg")
    write_atomically(path, image.getvalue())
