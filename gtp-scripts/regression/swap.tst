# The swap is decided by search, on any board.
param_book use_book 0
param_game allow_swap 1
param_mohex max_games 500

boardsize 13
play b g7
1 genmove w
#? [swap-pieces]

play-game a1
2 genmove w
#? [!swap-pieces]

# On 5x5, d1 loses and e2 wins.
param_mohex max_games 5000
boardsize 5
play b d1
3 genmove w
#? [!swap-pieces]
play-game e2
4 genmove w
#? [swap-pieces]

param_mohex max_games 200
param_game on_little_golem 1
play-game c3
5 reg_genmove w
#? [swap]

param_game allow_swap 0
6 reg_genmove w
#? [[a-e][1-5]]
