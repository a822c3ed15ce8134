import { expect, test } from "vitest";
import { isListed } from "./hosts.ts";
import { explainRefusals } from "./refusals.ts";

const explain = (output, hosts = []) =>
  explainRefusals({ command: "make", cwd: "/app", output, hosts, refused: [] }).join("\n");

test.for([
  ["touch: cannot touch '/srv/a b': Read-only file system", "write to /srv/a b."],
  ["bash: line 1: ../out: Read-only file system", "write to /out."],
  ["Error: EROFS: read-only file system, mkdir '/srv/x'", "write to /srv/x."],
  ["OSError: [Errno 30] Read-only file system: '/srv/x'", "write to /srv/x."],
  ["error: could not write config file .git/config: Device or resource busy", "write to /app/.git/config."],
  [`error: "EROFS: read-only file system, open '/srv/x'"`, "write to /srv/x."],
  ['Read-only file system (os error 30) at path "/srv/x"', "write to /srv/x."],
  ["open /srv/x: read-only file system", "write to /srv/x."],
  ["Error: getaddrinfo EAI_AGAIN api.invalid", "connection to api.invalid."],
  ["curl: (6) Could not resolve host: api.invalid", "connection to api.invalid."],
  ["Error: connect ECONNREFUSED 127.0.0.1:5432", "connection to 127.0.0.1:5432."],
])("%s", ([output, named]) => {
  expect(explain(output)).toContain(named);
});

test("a failure of another kind, or at a host that is allowed, is not the sandbox's", () => {
  const unreachable = "connect ECONNREFUSED 127.0.0.1:5432";

  expect([explain("expected 2"), explain(unreachable, null), explain(unreachable, ["localhost:5432"])]).toEqual([
    "",
    "",
    "",
  ]);
});

test("a host is listed by its whole name, below a star, and on its port", () => {
  const hosts = ["A.invalid", "*.b.invalid", "c.invalid:8443"];
  const asked = ["a.invalid.", "x.a.invalid", "a.invalid.x", "x.b.invalid", "xb.invalid", "c.invalid"];

  expect(asked.filter((name) => isListed(hosts, name, 443))).toEqual(["a.invalid.", "x.b.invalid"]);
  expect(isListed(hosts, "c.invalid", 8443)).toBe(true);
});
