# The form of replies.
1 protocol_version
#? [2]
2 known_command genmove
#? [true]
3 known_command fixed_handicap
#? [false]
4 list_commands
#? [all_legal_moves\n.*\ngogui-interrupt\n.*\nversion]
5 help param_mohex
#? [param_mohex \[KEY VALUE\]: .*\n  max_time \(a number.*]

param_mohex max_nodes 100000
6 param_mohex
#? [.*\[string\] max_memory 17600000\n.*]

7 time_left
#? [Black: 1800, White: 1800]
time_settings 60 10 5
time_left w 7.5 2
8 time_left
#? [Black: 60, White: 7.5]

# The clocks follow the players through a swap of sides.
play b a1
play w swap-sides
9 time_left
#? [Black: 7.5, White: 60]
time_settings 0 1 0

boardsize 9
10 mohex-values
#? []
param_mohex max_games 500
11 mohex-find-top-moves w 2
#? [\w+ 1@0\.\d{3} \w+ 2@0\.\d{3}]
12 mohex-values
#? [\w+ \.\d{3}@\d+( \w+ (0|1?\.\d{3}@\d+))+]
13 mohex-prior-values
#? [(\w+ 0\.\d{3} ?)+]
14 mohex-get-pv
#? [([a-i]\d ?)+]
