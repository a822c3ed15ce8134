const NARROWEST_PANEL_PX = 420;

export interface Layout {
  /** Grid tracks in a row. */
  tracks: number;
  /** How many tracks each panel covers. */
  spans: number[];
}

/** Fills every row. Where the panels do not divide evenly the first rows hold fewer, so the urgent ones get the room. */
export function layOut(panels: number, widthPx: number): Layout {
  const mostColumns = Math.max(1, Math.floor(widthPx / NARROWEST_PANEL_PX));
  const rows = Math.ceil(panels / mostColumns);
  const columns = Math.ceil(panels / rows) || 1;
  const widePanels = (rows * columns - panels) * (columns - 1);
  if (widePanels === 0) return { tracks: columns, spans: Array(panels).fill(1) };
  return {
    tracks: columns * (columns - 1),
    spans: Array.from({ length: panels }, (_, index) => (index < widePanels ? columns : columns - 1)),
  };
}
