#!/usr/bin/env bash
# Rebuilds the shipped PGNet into WORK/spotter, after rebuild.sh. It starts from the installed detector and recognizer.
# Usage: rebuild-pgnet.sh DATA WORK
set -euo pipefail
data=$(cd "$1" && pwd)
cd "$2"

signreader synthesize more-scenes --scenes --count 6000 --languages en=4,el=2,fr=1,de=1,it=1 --seed 7 \
    --fonts fonts --backgrounds "$data/backgrounds"
scenes=(--train synthetic-scenes=18 more-scenes=37 totaltext-scenes/train=31.5 icdar2015-scenes/train=13.5)
scenes+=(--validation totaltext-scenes/validation)

export OMP_NUM_THREADS=1
signreader train-pgnet --from-scratch --minutes 105 --out spotter-base "${scenes[@]}"
signreader train-pgnet --init spotter-base --refine --minutes 10 --out spotter "${scenes[@]}"
