#!/usr/bin/env bash
# A Ralph loop with nothing but Claude Code, which the monitor can follow.
#
#   ./loop.sh [mode] [iterations]     default: build 20
#
# Each iteration gives PROMPT_<mode>.md, or else PROMPT.md, to a fresh agent that asks for no
# permission. Run it on a VM or in a container.
set -uo pipefail

mode=${1:-build}
iterations=${2:-20}
prompt=PROMPT_$mode.md
[ -f "$prompt" ] || prompt=PROMPT.md
folder=${RALPH_STREAM_DIR:-/tmp/ralph}

fail() {
  echo "$1" >&2
  exit 1
}
[[ $mode =~ ^[a-z]+$ && $iterations =~ ^[1-9][0-9]*$ ]] || fail "Usage: $0 [mode] [iterations]"
[ -f "$prompt" ] || fail "Write PROMPT_$mode.md or PROMPT.md first."

# The log holds your code and your commands' output, so only you may read it.
log=$folder/$(date +%Y%m%d-%H%M%S)-$mode-$$.jsonl
(umask 077 && mkdir -p "$folder" && [ -O "$folder" ] && [ ! -L "$folder" ] && : >"$log") ||
  fail "$folder is not a folder of yours. Set RALPH_STREAM_DIR to one that is."

loop() {
  trap 'echo "Loop stopped: interrupted"; exit 130' INT TERM
  echo "Mode: $mode"
  echo "Branch: $(git branch --show-current 2>/dev/null)"
  local failures=0
  for ((n = 1; n <= iterations; n++)); do
    echo "=== LOOP $n ==="
    if claude -p --output-format stream-json --verbose --dangerously-skip-permissions <"$prompt"; then
      failures=0
    elif ((++failures == 3)); then
      echo "Loop stopped: the agent failed 3 times in a row"
      return 1
    fi
  done
  echo "Reached max iterations: $iterations"
}

# This is all that the monitor needs. With -i, tee outlives Ctrl-C and writes the last line.
loop 2>&1 | tee -i -a "$log"
