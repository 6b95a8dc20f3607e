"""Searches and proofs, and how they share the process with Python."""

import doctest
import os
import signal
import subprocess
import sys
import sysconfig
import threading
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms.evaluate_bots import evaluate_bots

import toluene
from toluene import Engine, Game
from toluene.openspiel import Bot

from .conftest import REPOSITORY

TOLUENE = Path(sysconfig.get_path("scripts"), "toluene")


def test_the_examples_in_the_manual_run():
    for result in (
        doctest.testmod(toluene),
        doctest.testfile(str(REPOSITORY / "docs/python.md"), module_relative=False),
    ):
        assert result.attempted > 0 and result.failed == 0


def test_an_analysis_keeps_to_its_limits_and_moves():
    analysis = Engine().analyze(Game(9), simulations=60, moves=["a1", "e5"])
    assert [one.move for one in analysis.moves] == ["e5", "a1"]
    assert analysis.simulations == 60 and not analysis.proved and analysis.to_move == "black"
    with pytest.raises(ValueError, match="j1 is no empty cell"):
        Engine().analyze(Game(9), moves=["j1"])


def test_settings_go_by_their_keys():
    engine, game = Engine(allow_swap=True, max_time=0.5), Game(5)
    game.play("c3")
    assert engine.choose_move(game) == "swap-pieces" and engine.get("max_time") == "0.5"
    with pytest.raises(ValueError, match="no setting 'depth'"):
        engine.set(depth=3)
    with pytest.raises(ValueError, match="not '11'"):
        engine.set(level=11)


def test_proofs_reviews_and_explanations_agree():
    assert Engine().winning_moves(Game(4)).winning == ["d1", "c2", "b3", "a4"]
    assert toluene.solve(Game(9), nodes=5).winner is None
    game = Game(4)
    for move in ["a1", "d4"]:
        game.play(move)
    second = toluene.review(game).moves[1]
    assert second.mistake and second.proved and second.best and second.reply
    assert toluene.explain(game).winner == toluene.solve(game).winner == "black"


ENDLESS = {
    "analyze": lambda: Engine().analyze(Game(13), time=600),
    "solve": lambda: toluene.solve(Game(11)),
    "review": lambda: toluene.review(Game.parse("a3 f6 g5"), time=600),
    "explain": lambda: toluene.explain(Game(11), time=600),
    "self_play": lambda: toluene.self_play("9", 10**9),
}


@pytest.mark.parametrize("call", ENDLESS)
def test_a_long_call_lets_other_threads_run_and_obeys_ctrl_c(call):
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer can only fire if the call has released the interpreter.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        ENDLESS[call]()
    signal.signal(signal.SIGINT, handler)


def test_an_observer_can_stop_the_search_or_fail_it():
    engine, stop = Engine(), toluene.Stop()
    analysis = engine.analyze(Game(13), time=600, on_progress=lambda _: stop.set(), stop=stop)
    assert analysis.simulations > 0
    with pytest.raises(RuntimeError, match="the engine is busy"):
        engine.analyze(Game(13), time=600, on_progress=lambda _: engine.solve(Game(3)))
    assert engine.solve(Game(3)).winner == "black"


def test_self_play_refuses_outputs_that_do_not_fit():
    def evaluate(planes, _, shapes):
        return np.full(len(shapes), np.nan), np.zeros(len(planes))

    with pytest.raises(ValueError, match="a win rate from 0 to 1"):
        toluene.self_play("5", 4, evaluate=evaluate, games_at_once=4)


def test_the_package_plays_the_same_games_as_the_command():
    toluene.self_play("5,6", 4, simulations=8, seed=3).save("package")
    flags = "--sizes 5,6 --games 4 --simulations 8 --seed 3 --out command"
    subprocess.run([TOLUENE, "selfplay", *flags.split()], check=True)
    first, second = (toluene.Batches([toluene.Shard.load(it)]) for it in ("package", "command"))
    np.testing.assert_equal(first.draw(64), second.draw(64))


def test_the_command_speaks_gtp_and_fails_with_a_status():
    script = "boardsize 3\ngenmove b\n"
    assert subprocess.check_output([TOLUENE], input=script, text=True).startswith("= \n\n= ")
    failed = subprocess.run([TOLUENE, "convert", "none.sgf"], capture_output=True, text=True)
    assert failed.returncode == 1 and "none.sgf" in failed.stderr


def test_the_plain_package_imports_neither_pytorch_nor_dask():
    script = "import sys, toluene; print({'torch', 'dask', 'distributed'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("name", "player"),
    [
        ("hex(board_size=6,swap=True)", 1),
        ("hex(board_size=7)", 1),
        ("hex(num_cols=6,num_rows=5)", 0),
    ],
)
def test_the_openspiel_bot_wins_a_whole_game_against_chance(name, player):
    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(1 - player, 5)] * 2
    bots[player] = Bot(game, simulations=50)
    assert evaluate_bots(game.new_initial_state(), bots, np.random.default_rng(1))[player] == 1


def test_the_openspiel_bot_swaps_and_follows_the_swap():
    game = pyspiel.load_game("hex(board_size=5,swap=True)")
    state, bot = game.new_initial_state(), Bot(game, simulations=50)
    state.apply_action(8)
    while not state.is_terminal():
        state.apply_action(bot.step(state))
    assert state.history()[1] == 25 and state.returns() == [-1, 1]
