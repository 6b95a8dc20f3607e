"""Games, records and the network's arrays."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import toluene
from toluene import Game


def test_a_game_is_played_undone_and_won():
    game = Game((3, 2))
    for move in ["a1", "b1", "a2"]:
        game.play(move)
    assert (game.size, game.moves, game.winner) == ((3, 2), ["a1", "b1", "a2"], "black")
    assert game.to_array().tolist() == [[1, -1, 0], [1, 0, 0]]
    copy = game.copy()
    assert game.undo() == "a2" and game.winner is None and copy.winner == "black"
    game.play("resign")
    assert game.winner == "white"


def test_a_swap_transposes_the_stone():
    game = Game("5")
    game.play("b1")
    assert game.can_swap
    game.play("swap-pieces")
    assert (game.stones("white"), game.to_move) == (["a2"], "black")


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: Game(20), "'20'"),
        (lambda: Game(-1), "'-1'"),
        (lambda: Game(3).play("d1"), "off the 3x3 board"),
        (lambda: Game(3).play("a1", "purple"), "'purple'"),
        (lambda: Game(3).undo(), "no move"),
        (lambda: Game.parse("(;GM[11]SZ[3];B[a1];W[a1])"), "line 1"),
        (lambda: toluene.Network("missing"), "cannot load the network 'missing'"),
        (lambda: toluene.Book.from_bytes(b"a1"), "a book begins with"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake()


def test_a_record_keeps_all_that_it_held():
    Path("in.sgf").write_text("(;GM[11]SZ[5]PB[Ann]DT[2020-01-02];B[c3]C[good](;W[a1])(;W[b4]))")
    game = pickle.loads(pickle.dumps(Game.load("in.sgf")))
    game.play("b2")
    game.players = game.players[0], "Bo]b"
    game.save("out.sgf")
    text = Path("out.sgf").read_text()
    assert all(part in text for part in ["DT[2020-01-02]", "C[good]", "W[b4]", "B[b2]"])
    assert Game.parse(text) == game and game.players == ("Ann", "Bo]b")
    assert Game.parse(game.to_link()).moves == ["c3", "a1", "b2"]
    with pytest.raises(FileNotFoundError):
        Game.load("missing.sgf")


def test_a_board_draws_itself():
    game = Game.from_stones(4, ["a1"], ["b2", "c3"], "black")
    assert game._repr_svg_().count("<circle") == 3
    assert "W" in str(game)


def test_the_networks_inputs_and_outputs_are_arrays():
    game = Game("7x5")
    game.play("b1")
    planes, groups = toluene.network_inputs(game)
    # White is to move, so the board is transposed, and the stone is the opponent's.
    assert (planes.shape, groups.shape) == ((1, 7, 5, toluene.Network.PLANES), (1, 7, 5, 2))
    assert np.argwhere(planes[0, ..., 1]).tolist() == [[1, 0]]
    assert np.count_nonzero(planes[..., toluene.Network.EMPTY_PLANE]) == 34
    win_rate, policy = toluene.Network().evaluate(game)
    assert win_rate < 0.5 and policy.shape == (5, 7) and policy[0, 1] == 0
    assert policy.sum() == pytest.approx(1)


def test_the_book_knows_the_first_moves():
    assert ("d4", 1.0, True) in toluene.Book().moves(Game(7))
