// The gap above the open dock. Dragging it, or the arrow keys, set the dock's height.

import type { KeyboardEvent, PointerEvent, ReactElement } from "react";
import { useLayout } from "../../state/layout.ts";

const LEAST = 15;
const MOST = 85;
const KEY_STEPS = new Map([
  ["ArrowUp", 5],
  ["ArrowDown", -5],
]);

function resize(percent: number): void {
  useLayout.setState({ dockPercent: Math.min(Math.max(percent, LEAST), MOST) });
}

function drag({ currentTarget, pointerId, clientY }: PointerEvent<HTMLElement>): void {
  const room = currentTarget.closest("main")?.getBoundingClientRect();
  if (room && currentTarget.hasPointerCapture(pointerId)) {
    resize((100 * (room.bottom - clientY)) / room.height);
  }
}

export function DockHandle({ percent }: { readonly percent: number }): ReactElement {
  const step = ({ key }: KeyboardEvent): void => resize(percent + (KEY_STEPS.get(key) ?? 0));
  return (
    <hr
      className="dock-handle"
      tabIndex={0}
      aria-label="Resize the panel"
      aria-valuemin={LEAST}
      aria-valuemax={MOST}
      aria-valuenow={Math.round(percent)}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={drag}
      onKeyDown={step}
    />
  );
}
