#!/usr/bin/env bash
# Redraws the pictures that the samples draw themselves. The other SVG files are edited directly.
set -euo pipefail
cd "$(dirname "$0")/.."

draw() { ./tour "${@:2}" --svg "samples/$1/picture.svg" >/dev/null; }

draw 02_hello hello
draw 03_ndrange ndrange
draw 04_matmul matmul
draw 05_profiling profiling
draw 07_queue_sync queue-sync --sync barrier
draw 08_dual_device dual-device --size 1000000
draw 09_work_groups work-groups
draw 10_debugging debugging
draw 17_fast_matmul fast-matmul --device cpu -m 2000 -k 4000 -n 250
draw 21_load_balance load-balance -m 2048 -k 2048 -n 2048
draw 13_stencil stencil
draw 14_scan scan
draw 15_numbers numbers --device cpu
draw 16_images images
draw 20_svm svm
# These two need a driver with SPIR-V, and pocld on the PATH. Lessons 19 and 22 say where to get them.
if ./tour binaries --from spirv >/dev/null 2>&1; then draw 19_binaries binaries --repeat 5; fi
if command -v pocld >/dev/null; then draw 22_cluster cluster --repeat 9; fi
./tour check --svg docs/check.svg -- build/bin/cltour-queue-sync --sync none >/dev/null 2>&1 || true
./tour trace --svg docs/trace.svg -- build/bin/cltour-profiling --draft 2 >/dev/null 2>&1

if ./tour devices --device gpu >/dev/null 2>&1; then
  draw 18_overlap overlap --device gpu
  draw 11_memory memory --device gpu
  draw 12_atomics atomics --device gpu --size 268435456
  ./tour fast-matmul --device gpu --svg samples/17_fast_matmul/gpu.svg >/dev/null
  ./tour bench --device gpu --sweep --svg docs/sweep.svg >/dev/null
fi
