# Positions in which a move is easy to get wrong.
param_mohex max_games 500

# A position that is decided before it is over still gets legal moves.
boardsize 2
1 genmove b
#? [[ab][12]]
2 genmove w
#? [[ab][12]]

# A won game is finished.
boardsize 5
play-game a1 a3 b1 b3 c1 c3 d1 d3 a5
3 genmove w
#? [e2|e3]
4 genmove b
#? [resign]

# The smallest board, and the large ones.
boardsize 1
5 genmove b
#? [a1]
boardsize 14
6 genmove b
#? [[a-n]\d+]
loadsgf ../../tests/fixtures/records/hexgui-19x19.sgf
7 genmove b
#? [[a-s]\d+]

# Nothing is left over from a board that differs in one side.
boardsize 4 4
genmove b
boardsize 3 4
8 genmove b
#? [[a-c][1-4]]

# One simulation gives a move near the centre, not a random one.
param_mohex max_games 1
boardsize 7
play b d4
9 reg_genmove w
#? [[c-e][2-6]]

# The smallest tree fills up, and the search goes on.
param_mohex max_memory 1048576
param_mohex max_games 3000
boardsize 11
10 genmove b
#? [[a-k]\d+]
