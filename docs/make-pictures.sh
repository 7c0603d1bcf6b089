#!/usr/bin/env bash
# Redraws the lessons' pictures, each with its own sample.
set -euo pipefail
cd "$(dirname "$0")/.."

draw() { ./tour "${@:2}" --svg "samples/$1/picture.svg" >/dev/null; }

draw 01_devices devices
draw 02_hello hello
draw 03_ndrange ndrange
draw 04_matmul matmul
draw 05_profiling profiling
draw 06_build_log build-log
draw 07_queue_sync queue-sync --sync barrier
draw 08_dual_device dual-device --size 1000000
