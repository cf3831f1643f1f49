// Where the panes go: as many columns as leave room for 80 characters of generated code in each.

import type { PaneName } from "../state/layout.ts";

/** Sizes are shares of the column or of the page. */
export interface Column {
  readonly share: number;
  readonly panes: readonly { readonly name: PaneName; readonly share: number }[];
}

export type ColumnCount = 1 | 2 | 3 | 4;

/** The width of a pane whose 80 characters fit beside its line numbers and its scroll bar. */
const CODE_WIDTH = 630;
const MARGINS = 28;

export function columnCountFor(width: number): ColumnCount {
  if (width < 900) {
    return 1;
  }
  if (width < 1800) {
    return 2;
  }
  return width < 2400 ? 3 : 4;
}

/** It leaves nine lines in each pane of a laptop. A phone shows one pane at a time. */
export function usualDockPercent(width: number): number {
  return columnCountFor(width) === 1 ? 56 : 43;
}

function column(share: number, ...panes: readonly (readonly [PaneName, number])[]): Column {
  return { share, panes: panes.map(([name, share]) => ({ name, share })) };
}

function columnsFor(width: number): Column[] {
  switch (columnCountFor(width)) {
    case 1:
      return [column(1, ["Pipeline", 1], ["Loop nest", 1], ["Host code", 1], ["Kernels", 1])];
    case 2:
      return [
        column(1, ["Pipeline", 66], ["Loop nest", 34]),
        column(1, ["Host code", 34], ["Kernels", 66]),
      ];
    case 3:
      return [
        column(Math.min(width - MARGINS - 2 * CODE_WIDTH, CODE_WIDTH), ["Pipeline", 1]),
        column(CODE_WIDTH, ["Loop nest", 36], ["Host code", 64]),
        column(CODE_WIDTH, ["Kernels", 1]),
      ];
    case 4:
      return [
        column(CODE_WIDTH, ["Pipeline", 1]),
        column(450, ["Loop nest", 1]),
        column(CODE_WIDTH, ["Host code", 1]),
        column(CODE_WIDTH, ["Kernels", 1]),
      ];
  }
}

/**
 * The others take the room of a hidden pane, and of a column that it leaves empty. Above an open
 * panel a small share would be too few lines to read, so the panes of a column get equal ones.
 */
export function arrange(width: number, hidden: readonly PaneName[], hasPanel: boolean): Column[] {
  const columns = columnsFor(width)
    .map(({ share, panes }) => ({
      share,
      panes: panes
        .filter(({ name }) => !hidden.includes(name))
        .map((pane) => (hasPanel ? { ...pane, share: 1 } : pane)),
    }))
    .filter(({ panes }) => panes.length > 0);
  // Panes are stacked only if there are too many to stand side by side.
  const panes = columns.flatMap((each) => each.panes);
  const isStackNeedless = columns.length < panes.length && panes.length <= columnCountFor(width);
  return isStackNeedless ? panes.map(({ name }) => column(1, [name, 1])) : columns;
}
