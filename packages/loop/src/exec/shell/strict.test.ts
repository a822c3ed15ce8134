import { spawnSync } from "node:child_process";
import { commandsIn } from "@ralph/core/system/shell-syntax";
import { expect, test } from "vitest";
import { strictScript } from "./strict.ts";

const statusOf = (script) => spawnSync("/bin/bash", ["-c", script], { env: { PATH: "/usr/bin:/bin" } }).status;

test.for([
  "test -e /missing\necho checked",
  "false # why\n\necho checked\n",
  "false;\necho checked",
  "! true\necho checked",
  "[[ a = b ]]\necho checked",
  "cd / && false\necho checked",
  "false && echo ok\necho checked",
  "for name in a b; do\n  test $name = b\n  echo $name\ndone",
  "if true; then\n  false\n  echo checked\nfi",
  "sh <<END\nexit 1\nEND\necho checked",
  "false | tail -5",
  "false 2>&1 | tee /dev/null | tail",
  "false | tail && echo ok",
  "true && false | cat",
  "false | tail\necho checked",
  "sh -c 'echo 1 failed; exit 1' | grep failed | tail",
  "sh -c 'echo 1 failed; exit 1' | grep -v warning",
  "(echo a; false) | tail",
])("%j no longer passes", (script) => {
  expect([statusOf(script), statusOf(strictScript(script))]).toEqual([0, 1]);
});

test.for([
  'test "$(echo a | grep TODO | wc -l)" -eq 0',
  "echo a | grep TODO | wc -l | grep -q '^ *0$'",
  "echo a | grep -c TODO | grep -qx 0",
  "echo a | grep TODO | tee /dev/null",
  "n=$(echo a | grep -c TODO)\ntest $n -eq 0",
  "echo a | grep -q TODO\ntest $? -ne 0",
  "echo a | grep -q TODO && exit 1\necho clean",
  "echo a | grep -q TODO && { echo found; exit 1; }\necho clean",
  "[ -f /missing ] && . /missing\ntrue",
  "if echo a | grep TODO\nthen\n  exit 1\nfi\necho clean",
  "! echo a | grep TODO | grep -v allowed",
  "sh -c 'echo Usage; exit 2' | grep -q Usage",
  "yes | head -1",
  "set +e\nfalse\ntrue",
  "false || true\ntrue",
  "false | tail || true",
  "false &\nwait",
  "cat <<END | tail\nfalse\nEND\necho 'a\nb'",
  "echo a |\n  tail \\\n  -1\n",
  "{\n  false\n  false\n} || true",
  "f() {\n  false\n  true\n}\nf",
  "case a in\n  a) true\n  ;;\nesac\ntrue",
])("%j still passes", (script) => {
  expect([statusOf(script), statusOf(strictScript(script))]).toEqual([0, 0]);
});

test("the status is the failed command's own, so that one that cannot start is still told apart", () => {
  expect(statusOf(strictScript("no-such-program 2>&1 | tail"))).toBe(127);
});

test("commands are found inside quotes and pipes, with whether their output is read", () => {
  expect(commandsIn('test "$(node a.js 1)" = 2 && sh "b c.sh" | tail; node d.js | grep -q x')).toEqual([
    { words: ["test", "$(node a.js 1)", "=", "2"], isRead: false },
    { words: ["node", "a.js", "1"], isRead: true },
    { words: ["sh", "b c.sh"], isRead: false },
    { words: ["tail"], isRead: true },
    { words: ["node", "d.js"], isRead: true },
    { words: ["grep", "-q", "x"], isRead: false },
  ]);
});
