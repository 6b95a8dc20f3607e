from toluene.cluster.tree import Move, Position, Tree

ROOT, A, B, C, SHARED = (Position("9x9", cell, "", "white") for cell in ["", "a", "b", "c", "d"])


def test_a_likely_win_is_waited_for_while_there_is_other_work():
    tree = Tree([ROOT])
    assert (tree.start_next(), tree.start_next()) == (ROOT, None)
    tree.set_moves(ROOT, [Move(A, 1, 1, False), Move(B, 50, 1, False)])
    tree.set_moves(A, [Move(SHARED, 1, 9, True), Move(C, 2, 9, True)])
    assert [tree.start_next() for _ in range(4)] == [SHARED, B, C, None]
    tree.stop(B)
    assert tree.start_next() == B


def test_a_position_matters_while_any_open_line_leads_to_it():
    tree = Tree([ROOT])
    tree.set_moves(ROOT, [Move(A, 1, 1, False), Move(B, 2, 1, False)])
    for parent in [A, B]:
        tree.set_moves(parent, [Move(SHARED, 1, 1, False)])
    assert (tree.start_next(), tree.start_next()) == (SHARED, None)
    tree.set_moves(ROOT, [Move(B, 2, 1, False)])
    assert tree.matters(SHARED) and not tree.matters(A)
    tree.set_moves(B, None)
    assert not tree.matters(SHARED)
