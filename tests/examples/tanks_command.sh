#!/usr/bin/env bash
# Runs the program `tanks`, whose path is the argument.
# shellcheck source=tests/examples/game_command.sh
source "$(dirname "$0")/game_command.sh"

first=$(play --frames 300 --seed 7)
[[ $first =~ ^score\ [0-9]+:[0-9]+\ hash\ [0-9a-f]{16}$ ]] || fail "it ended with: $first"
ends_with "$first" --frames 300 --seed 7 --save match.save
ends_with "$first" --frames 300 --seed 7 --threads 2
other=$(play --frames 300 --seed 8)
[[ $other != "$first" ]] || fail "the seed changed nothing"
ends_with "$first" --frames 0 --load match.save

refuses 2 "no option '--fames'" --fames 3
refuses 2 "--frames takes a whole number" --frames -1
refuses 2 "--seed takes a whole number" --seed
refuses 2 "--host takes PORT or HOST:PORT" --host 70000
refuses 2 "--loss takes a whole number up to 100" --host 0 --loss 101
refuses 2 "need --host or --join" --lag 100
refuses 1 "missing.save" --load missing.save
refuses 1 "match.save/inside" --frames 1 --save match.save/inside

start_host
joined=$(play --join "$address" --frames 90 --lag 50 --loss 2)
[[ $joined == "score 0:0 hash "* ]] || fail "the client said: $joined"
read -r -t 60 -u 3 line
[[ $line == "Player 2 has joined" ]] || fail "the host said: $line"
