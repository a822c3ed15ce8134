const RING = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2z";

/** Strokes on a grid of 16 by 16. */
export const ICONS = {
  loop: "M13.5 8a5.5 5.5 0 1 1-1.8-4.07M12.2 1.4v2.9H9.3",
  branch:
    "M4.5 2v8.5m0 0a1.75 1.75 0 1 0 0 3.5 1.75 1.75 0 0 0 0-3.5zM11.5 6a1.75 1.75 0 1 0 0-3.5 1.75 1.75 0 0 0 0 3.5zm0 0c0 3-7 1.5-7 4.5",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5l3 3",
  command: "M3 4.5 6.5 8 3 11.5M8.5 12H13",
  edit: "M2.5 13.5l.8-3.3 7.5-7.5 2.5 2.5-7.5 7.5zM9.3 4.2l2.5 2.5",
  read: "M4 2h5l3.5 3.5V14H4zM9 2v3.5h3.5",
  tool: "M8 2.5 13.5 8 8 13.5 2.5 8z",
  message: "M2.5 3h11v8H7.5L5 13.5V11H2.5z",
  dot: "M8 7.25a0.75 0.75 0 1 0 0 1.5 0.75 0.75 0 0 0 0-1.5z",
  check: "M3 8.5l3.3 3.3L13 4.5",
  cross: "M4 4l8 8M12 4l-8 8",
  alert: "M8 2.2 14.3 13.3H1.7zM8 6.5v3M8 11.4v.1",
  clock: `${RING}M8 5v3.2l2 1.3`,
  stop: "M4 4h8v8H4z",
  unplugged: `${RING}M3.8 3.8l8.4 8.4`,
  server: "M2.5 3h11v4h-11zM2.5 9h11v4h-11zM5 5h.1M5 11h.1",
  chevron: "M6 3.5 10.5 8 6 12.5",
  down: "M8 3v10M4 9l4 4 4-4",
  grow: "M9.5 2.5h4v4M6.5 13.5h-4v-4M13.5 2.5 9.5 6.5M2.5 13.5l4-4",
  shrink: "M13.5 6.5h-4v-4M2.5 9.5h4v4M9.5 6.5l4-4M6.5 9.5l-4 4",
  theme: `${RING}M8 4.5v7a3.5 3.5 0 0 0 0-7zM9.4 6v4`,
  keys: "M1.5 4h13v8h-13zM4.5 6.7h.1M8 6.7h.1M11.4 6.7h.1M5 9.5h6",
} as const;

export type IconName = keyof typeof ICONS;
