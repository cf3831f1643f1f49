// Turns the pointer and the wheel into picks, drags and zooms. Points are in the element's pixels.

import {
  type DOMAttributes,
  type PointerEvent,
  type RefObject,
  useEffect,
  useEffectEvent,
  useRef,
} from "react";
import type { Point } from "./viewport.ts";

export interface Gestures {
  readonly click: (at: Point) => void;
  readonly drag: (from: Point, to: Point) => void;
  readonly zoom: (factor: number, at: Point) => void;
}

/** A press that moves less than this is a click. */
const SLACK = 4;
/** The scrolling that doubles the size, in pixels. */
const WHEEL_DOUBLING = 200;

function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function pointIn(element: Element, event: { clientX: number; clientY: number }): Point {
  const { left, top } = element.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

/** The wheel scrolls the panel, unless the picture has the focus or Ctrl is held, as in a pinch. */
function useWheel(ref: RefObject<HTMLElement | null>, zoom: Gestures["zoom"]): void {
  const turn = useEffectEvent((element: HTMLElement, event: WheelEvent) => {
    if (event.ctrlKey || document.activeElement === element) {
      event.preventDefault();
      zoom(2 ** (-event.deltaY / WHEEL_DOUBLING), pointIn(element, event));
    }
  });
  // React's own wheel listeners are passive, and so cannot keep the page from scrolling.
  useEffect(() => {
    const element = ref.current;
    const ending = new AbortController();
    const options = { passive: false, signal: ending.signal };
    element?.addEventListener("wheel", (event) => turn(element, event), options);
    return () => ending.abort();
  }, [ref]);
}

export function useGestures(
  ref: RefObject<HTMLElement | null>,
  { click, drag, zoom }: Gestures,
): DOMAttributes<HTMLElement> {
  const { current: press } = useRef({ pointers: new Map<number, Point>(), hasMoved: false });
  useWheel(ref, zoom);
  return {
    onPointerDown(event: PointerEvent<HTMLElement>) {
      if (event.button === 0) {
        event.currentTarget.setPointerCapture(event.pointerId);
        // Safari does not focus a button that is clicked.
        event.currentTarget.focus({ preventScroll: true });
        press.hasMoved = press.pointers.size > 0;
        press.pointers.set(event.pointerId, pointIn(event.currentTarget, event));
      }
    },
    onPointerMove(event: PointerEvent<HTMLElement>) {
      const from = press.pointers.get(event.pointerId);
      const to = pointIn(event.currentTarget, event);
      if (!from || (!press.hasMoved && distance(from, to) < SLACK)) {
        return;
      }
      const [, other] = [...press.pointers].find(([id]) => id !== event.pointerId) ?? [];
      press.hasMoved = true;
      press.pointers.set(event.pointerId, to);
      if (other) {
        zoom(distance(to, other) / Math.max(distance(from, other), 1), other);
      } else {
        drag(from, to);
      }
    },
    onPointerUp(event: PointerEvent<HTMLElement>) {
      if (press.pointers.has(event.pointerId) && !press.hasMoved) {
        click(pointIn(event.currentTarget, event));
      }
    },
    onLostPointerCapture: ({ pointerId }) => press.pointers.delete(pointerId),
  };
}
