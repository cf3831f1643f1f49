// Which part of an array a picture shows, and where that lies on the screen. Rectangles are in the
// array's own coordinates, in which an element is a unit square.

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Rect extends Size {
  readonly left: number;
  readonly top: number;
}

/** On the screen, the array's origin is at `x`, `y`, and an element has this size. */
export interface Frame extends Point, Size {}

/** A thinner image is stretched to this ratio of its sides. */
const MAX_ASPECT = 8;
/** Zooming in stops at this many elements. */
const LEAST_SPAN = 3;

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function contains({ left, top, width, height }: Rect, { x, y }: Point): boolean {
  return x >= left && x < left + width && y >= top && y < top + height;
}

export function widened({ left, top, width, height }: Rect, margin: number): Rect {
  return {
    left: left - margin,
    top: top - margin,
    width: width + 2 * margin,
    height: height + 2 * margin,
  };
}

/** The least rectangle around them all. There must be one. */
export function unionOf(rects: readonly Rect[]): Rect {
  const left = Math.min(...rects.map((rect) => rect.left));
  const top = Math.min(...rects.map((rect) => rect.top));
  const right = Math.max(...rects.map((rect) => rect.left + rect.width));
  const bottom = Math.max(...rects.map((rect) => rect.top + rect.height));
  return { left, top, width: right - left, height: bottom - top };
}

/** Centres all of `view` in `room`. A plot takes the whole height. */
export function frameOf(view: Rect, whole: Rect, room: Size, isPlot: boolean): Frame {
  if (isPlot) {
    const width = room.width / view.width;
    return { x: -view.left * width, y: 0, width, height: room.height };
  }
  const aspect = whole.width / whole.height;
  const stretch = aspect / clamp(aspect, 1 / MAX_ASPECT, MAX_ASPECT);
  const width = Math.min(room.width / view.width, room.height / (view.height * stretch));
  const height = width * stretch;
  const x = room.width / 2 - (view.left + view.width / 2) * width;
  return { x, y: room.height / 2 - (view.top + view.height / 2) * height, width, height };
}

export function toArray(frame: Frame, { x, y }: Point): Point {
  return { x: (x - frame.x) / frame.width, y: (y - frame.y) / frame.height };
}

/** The elements that are on the screen, even in part. */
export function visibleIn(frame: Frame, whole: Rect, room: Size): Rect {
  const start = toArray(frame, { x: 0, y: 0 });
  const end = toArray(frame, { x: room.width, y: room.height });
  const left = Math.max(Math.floor(start.x), whole.left);
  const top = Math.max(Math.floor(start.y), whole.top);
  const width = Math.min(Math.ceil(end.x), whole.left + whole.width) - left;
  return { left, top, width, height: Math.min(Math.ceil(end.y), whole.top + whole.height) - top };
}

export function centre({ left, top, width, height }: Rect): Point {
  return { x: left + width / 2, y: top + height / 2 };
}

/** Keeps the view over the array. */
export function panned(view: Rect, whole: Rect, { x, y }: Point): Rect {
  const within = (start: number, span: number, low: number, length: number): number =>
    span >= length ? low + (length - span) / 2 : clamp(start, low, low + length - span);
  return {
    ...view,
    left: within(view.left + x, view.width, whole.left, whole.width),
    top: within(view.top + y, view.height, whole.top, whole.height),
  };
}

/** A factor above 1 zooms in. The pivot stays where it is on the screen. */
export function zoomed(view: Rect, whole: Rect, factor: number, pivot: Point): Rect {
  const widest = Math.max(whole.width / view.width, whole.height / view.height);
  const narrowest = Math.min(LEAST_SPAN / Math.max(view.width, view.height), 1);
  const ratio = clamp(1 / factor, narrowest, widest);
  if (ratio === widest) {
    return whole;
  }
  const left = pivot.x - (pivot.x - view.left) * ratio;
  const top = pivot.y - (pivot.y - view.top) * ratio;
  const scaled = { left, top, width: view.width * ratio, height: view.height * ratio };
  return panned(scaled, whole, { x: 0, y: 0 });
}
