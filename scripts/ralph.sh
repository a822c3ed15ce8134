#!/bin/sh
# `pnpm ralph`: builds what has changed, with no output unless that fails, and runs the command where pnpm was started.
root=$PWD
[ -e apps/cli/dist ] || echo "Building Ralph, once…" >&2
if ! log=$(pnpm run --silent build --filter=@ralph/cli 2>&1); then
  echo "$log" >&2
  exit 1
fi
cd "${INIT_CWD:-.}" && exec node "$root/apps/cli/bin/ralph.cjs" "$@"
