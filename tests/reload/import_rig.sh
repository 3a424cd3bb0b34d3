#!/bin/sh
# Stands in for a converter whose every input is at fault, in a way that a test can recognise.
cat "$1"
exit 1
