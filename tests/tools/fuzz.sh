#!/usr/bin/env bash
# Usage: fuzz.sh SANITIZED_BUILD SECONDS [TARGET...]
# Fuzzes each TARGET (default: all) for SECONDS. Corpora, logs and crashing inputs are written to
# SANITIZED_BUILD/fuzz.
set -euo pipefail

fuzzer=$1/bin/warplint_fuzzer output_directory=$1/fuzz seconds=$2
shift 2
(($#)) || mapfile -t all_targets < <("$fuzzer")
mkdir -p "$output_directory"
status=0
for target in "$@" "${all_targets[@]}"; do
  "$fuzzer" "$target" "$output_directory/$target" -max_total_time="$seconds" -timeout=20 \
    -rss_limit_mb=3000 -artifact_prefix="$output_directory/$target-" \
    2>"$output_directory/$target.log" || status=1
  echo "$target: $(grep -E '^(SUMMARY|Done)' "$output_directory/$target.log" | head -n 1)"
done
exit $status
