"""Which rounds a step draws from, and how fast it may learn from so few.

A network that has had long training knows more than a few rounds of games can tell it. At the full
rate it would learn those games by heart, and get worse on all others. So a run that starts from a
network file waits for some games, and its rate rises as its window fills.
"""

from dataclasses import dataclass

from .run import Run

# The window is this share of the rounds so far, and at least these.
SHARE = 0.4
MIN_ROUNDS = 3
# About how often a position was trained on, to count a start's samples as rounds.
USUAL_REUSE = 4
# The share of its window that a run collects before its first step.
FIRST_SHARE = 1 / 8


@dataclass(frozen=True)
class Window:
    rounds: range
    # The share of the wanted rounds that the run has. It is 1 for a run that began from nothing.
    fullness: float

    @classmethod
    def of(cls, run: Run, least_rounds: int, most_rounds: int) -> "Window":
        played = len(run.rounds)
        inherited = run.learner.samples - sum(done.samples for done in run.rounds)
        earlier = inherited / (USUAL_REUSE * max(run.rounds[-1].positions, 1))
        wanted = min(max(int(SHARE * (earlier + played)), least_rounds, MIN_ROUNDS), most_rounds)
        return cls(range(played)[-wanted:], min(played / wanted, 1) if inherited else 1)

    def is_ready(self) -> bool:
        return self.fullness >= FIRST_SHARE

    def most_rate_factor(self) -> float:
        return float(self.fullness**0.5) if self.fullness < 1 else float("inf")
