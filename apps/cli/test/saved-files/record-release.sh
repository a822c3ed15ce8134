#!/usr/bin/env bash
# Records what the built command writes as fixtures/<version>/, for earlier-releases.test.ts.
# Run it once for each release that changes a stored format. A recorded fixture is never edited.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd -P)
cli=$(cd "$here/../.." && pwd -P)
node=$(node -p process.execPath)
out=$here/fixtures/$("$node" "$cli/bin/ralph.cjs" --version)
mkdir "$out"
home=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$home"' EXIT

isolated() { env -i PATH=/usr/bin:/bin HOME="$home" GIT_CONFIG_NOSYSTEM=1 RALPH_STREAM_DIR="$home/streams" "$@"; }
ralph() { isolated "$node" "$cli/bin/ralph.cjs" "$@"; }
git() { isolated git "$@"; }

git config --global user.name Dev
git config --global user.email dev@example.com
git init -q -b main "$home/shop"
cd "$home/shop"
ralph init
cat > .ralph/ralph.toml <<'TOML'
[loop]
agent = "script"
max_attempts_per_task = 2

[runners.script]
argv = ["bash", "agent.sh"]
format = "claude"

[gates]
commands = ["echo formatted > format.txt"]
TOML
cat > .ralph/PRD.md <<'LIST'
## Tasks

- [ ] Cart
  - Verify: `test -f Cart.txt`
  - Model: opus
- [ ] Payments
- [ ] Total
  - Depends on: 1
- [ ] Receipt
LIST
cat > agent.sh <<'AGENT'
cat > /dev/null
task=$RALPH_TASK_TITLE
finish() { printf '{"type":"result","subtype":"success","result":"%s","total_cost_usd":0.25}\n' "$1"; exit; }
edit() { list=$(cat "$RALPH_TASK_FILE"); printf '%s\n' "${list/"$1"/$2}" > "$RALPH_TASK_FILE"; }
if [ "$task" = Payments ] && [ -e "$HOME/ask" ]; then
  rm "$HOME/ask"; echo '{"type":"result","subtype":"success","result":"BLOCKED: Which bank?"}'; exit
fi
echo "$task" >> "$task.txt"
case $task in
  Login) finish LOOP_COMPLETE ;;
  Payments) exit 1 ;;
  Cart) echo "// @ts-ignore" > cart.ts; edit "] Receipt" $'] Receipt\n- [ ] Invoice\n  - Verify: `test -f Invoice.txt`'; ralph emit build.done "Cart works" >&2 ;;
  Total) if [ -e "$HOME/hang" ]; then rm "$HOME/hang"; sleep 60; fi ;;
esac
edit "[ ] $task" "[x] $task"
finish "See $task.txt:1"
AGENT
echo formatted > format.txt
echo '{ "name": "page", "title_template": "Add the {title} page", "acceptance_criteria": [] }' > .ralph/templates/page.json
ralph forbid --path 'secrets/*'
ralph tools memory add "Prices are in cents" --type decision --tags money
git add -A
git commit -qm Start
echo "My notes" > notes.txt
ralph forbid "Changing the public API"
ralph snapshot start

# One task done and flagged, one answered and then blocked, a branch that waits to be merged, and a run that is killed in mid-task.
touch "$home/ask"
ralph run --max-iterations 2 || true
ralph answer 2 "Any bank"
ralph run --max-iterations 2 || true
ralph run --worktree --no-auto-merge -p Login || true
echo unformatted > format.txt
git commit -qm "Edit by hand" format.txt
touch "$home/hang"
ralph run &
while [ -e "$home/hang" ]; do sleep 0.1; done
kill -KILL "$("$node" -p 'JSON.parse(fs.readFileSync(".ralph/loop.lock")).pid')"
wait || true
# The watchdog ends the agent, and notes when.
sleep 5

git fast-export --all > "$out/repository.fast-export"
cp -R .git/ralph "$out/vault"
rm -rf .git .worktrees/*/.git "$home/.gitconfig" "$home/streams"
cp -R "$home" "$out/home"
cd "$out"
find . -type f -exec perl -pi -e "s,\Q$home\E,/home/dev,g; s,\Q$node\E,node,g; s,\Q$cli\E,/opt/ralph,g" {} +
# These would hide the fixture from this repository.
find . -name .gitignore -exec mv {} {}.stored \;
# Git cannot hold the named pipes by which a process shows that it lives.
find . -type p -delete
