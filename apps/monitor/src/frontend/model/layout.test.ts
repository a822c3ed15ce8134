import { expect, test } from "vitest";
import { layOut } from "./layout.ts";

function rowsOf(panels, width) {
  const { tracks, spans } = layOut(panels, width);
  const rows = [[]];
  for (const span of spans) {
    if (rows.at(-1).reduce((sum, each) => sum + each, 0) + span > tracks) rows.push([]);
    rows.at(-1).push(span);
  }
  return { tracks, rows };
}

test("five VMs on a laptop: two wide panels above three", () => {
  expect(rowsOf(5, 1440).rows.map((row) => row.length)).toEqual([2, 3]);
});

test.each([360, 900, 1440, 1920, 3840])("every row is full at %i pixels", (width) => {
  for (let panels = 1; panels <= 50; panels++) {
    const { tracks, rows } = rowsOf(panels, width);
    expect(new Set(rows.map((row) => row.reduce((sum, span) => sum + span)))).toEqual(new Set([tracks]));
  }
});
