import { expect, test } from "vitest";
import { event } from "../../../test/page/protocol-values.ts";
import { withNews } from "./feed.ts";

const at = (seq, loopId, timestamp) => event(seq, { loopId, timestamp });
const seqs = (rows) => rows.map((row) => row.seq);

test("news goes before the later rows of other logs, but never before a row of its own", () => {
  const rows = [at(1, "a", 10), at(2, "b", 30)];
  expect(seqs(withNews(rows, [at(3, "a", 20), at(4, "a", 5), at(5, "c", 40)], true))).toEqual([1, 3, 4, 2, 5]);
  expect(seqs(withNews(rows, [at(3, "a", 20)], false))).toEqual([1, 2, 3]);
});

test("a result takes its call's place, and an older copy does not undo it", () => {
  const paired = withNews([event(1), event(2)], [event(3, { id: "e1" })], true);
  expect(seqs(withNews(paired, [event(1)], true))).toEqual([3, 2]);
});
