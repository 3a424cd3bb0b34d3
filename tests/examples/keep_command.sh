#!/usr/bin/env bash
# Runs the program `keep`, whose path is the argument.
data=$(cd "$(dirname "$0")/data" && pwd)
# shellcheck source=tests/examples/game_command.sh
source "$(dirname "$0")/game_command.sh"

first=$(play --frames 900 --seed 7 --record game.recording)
[[ $first =~ ^victories\ 0\ hash\ [0-9a-f]{16}$ ]] || fail "it ended with: $first"
ends_with "$first" --frames 900 --seed 7 --threads 2
ends_with "$first" --replay game.recording
[[ $(play --frames 900 --seed 8) != "$first" ]] || fail "the seed changed nothing"
halfway=$(play --frames 500 --seed 7 --save game.save)
ends_with "$halfway" --frames 0 --load game.save
ends_with "$first" --frames 400 --load game.save
# That release saved it in mid-game, with a room unloaded.
won=$(play --frames 3000 --load "$data/keep-0.2.0.save")
[[ $won == "victories 1 "* ]] || fail "the old save led to: $won"

refuses 2 "no option '--fames'" --fames 3
refuses 2 "--frames cannot be '-1'" --frames -1
refuses 2 "--seed needs a value" --seed
refuses 2 "need --host or --join" --lag 100
refuses 1 "missing.save" --load missing.save
refuses 1 "game.save" --replay game.save

start_host
joined=$(play --join "$address" --frames 90 --lag 100 --loss 2 --record client.recording)
ends_with "$joined" --replay client.recording
grep -q -m 1 "A friend has joined" <&3
