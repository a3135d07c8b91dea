#!/usr/bin/env bash
# Rebuilds the shipped PGNet into WORK/spotter, after rebuild.sh. It starts from the installed detector and recognizer.
# Usage: rebuild-pgnet.sh DATA WORK
set -euo pipefail
data=$(cd "$1" && pwd)
cd "$2"

signreader synthesize more-scenes --scenes --count 18000 --languages en=4,el=2,fr=1,de=1,it=1 --seed 7 \
    --fonts fonts --backgrounds "$data/backgrounds"
scenes=(--train more-scenes=55 totaltext-scenes/train=31.5 icdar2015-scenes/train=13.5)
scenes+=(--validation totaltext-scenes/validation)

# The budgets are for a CPU that has bfloat16.
export OMP_NUM_THREADS=1
torchrun --standalone --nproc-per-node 2 --no-python signreader train-pgnet --from-scratch --minutes 90 \
    --out spotter-base "${scenes[@]}"
signreader train-pgnet --init spotter-base --refine --minutes 8 --out spotter "${scenes[@]}"
