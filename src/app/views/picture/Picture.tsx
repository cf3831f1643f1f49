// The page's one picture of an array: an image or a plot that zooms and pans, with marks over it,
// in which the pointer or the arrow keys pick an element.

import { Minus, Plus, Scan } from "lucide-react";
import {
  type CSSProperties,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useRef,
} from "react";
import { rectPath } from "./cells.ts";
import { Labels, Plot, Raster } from "./layers.tsx";
import type { Sheet } from "./sheet.ts";
import { useGestures } from "./use-gestures.ts";
import { useSize } from "./use-size.ts";
import {
  centre,
  contains,
  type Frame,
  frameOf,
  type Point,
  panned,
  type Rect,
  toArray,
  visibleIn,
  zoomed,
} from "./viewport.ts";
import "./picture.css";

export interface PictureProps {
  readonly sheet: Sheet;
  readonly name: string;
  /** The part that the user has zoomed to. Without one it is `home`, or else the whole. */
  readonly view: Rect | undefined;
  readonly home?: Rect;
  readonly onView: (view: Rect | undefined) => void;
  readonly cursor?: Point;
  /** It may be given a point outside the array. Without it, the arrow keys pan. */
  readonly onPick?: (element: Point) => void;
  /** SVG, in the array's coordinates. */
  readonly marks?: ReactNode;
}

const DIRECTIONS = new Map<string, Point>([
  ["ArrowLeft", { x: -1, y: 0 }],
  ["ArrowRight", { x: 1, y: 0 }],
  ["ArrowUp", { x: 0, y: -1 }],
  ["ArrowDown", { x: 0, y: 1 }],
]);
const LONG_STEP = 10;
const ZOOM_STEP = 2;
const ZOOM_KEYS = new Map([
  ["+", ZOOM_STEP],
  ["=", ZOOM_STEP],
  ["-", 1 / ZOOM_STEP],
]);
/** The cursor is at least this wide, in pixels, however small its element. */
const LEAST_CURSOR = 8;
const UNMEASURED = { width: 1, height: 1 };

function Cursor({ at, frame }: { readonly at: Point; readonly frame: Frame }): ReactElement {
  const width = Math.max(frame.width, frame.height > 8 * frame.width ? 1 : LEAST_CURSOR);
  const height = Math.max(frame.height, LEAST_CURSOR);
  const left = frame.x + (at.x + 0.5) * frame.width - width / 2;
  const top = frame.y + (at.y + 0.5) * frame.height - height / 2;
  const path = rectPath({ left, top, width, height });
  return (
    <g className="cursor">
      <path d={path} />
      <path d={path} />
    </g>
  );
}

interface ZoomProps {
  readonly zoom: (factor: number) => void;
  readonly reset: () => void;
}

/** They are no stops for Tab, since the picture has a key for each. */
function ZoomButtons({ zoom, reset }: ZoomProps): ReactElement {
  const buttons = [
    { Icon: Plus, label: "Zoom in", key: "+", act: () => zoom(ZOOM_STEP) },
    { Icon: Minus, label: "Zoom out", key: "-", act: () => zoom(1 / ZOOM_STEP) },
    { Icon: Scan, label: "Reset the zoom", key: "0", act: reset },
  ];
  return (
    <div className="zoom">
      {buttons.map(({ Icon, label, key, act }) => (
        <button
          key={key}
          type="button"
          className="icon"
          tabIndex={-1}
          aria-label={label}
          title={`${label} (${key})`}
          onClick={act}
        >
          <Icon size={13} />
        </button>
      ))}
    </div>
  );
}

export function Picture(props: PictureProps): ReactElement {
  const { sheet, name, home, onView, onPick, marks } = props;
  const { box } = sheet;
  const surface = useRef<HTMLButtonElement>(null);
  const room = useSize(surface);
  const view = props.view ?? home ?? box;
  const frame = frameOf(view, box, room ?? UNMEASURED, sheet.kind === "plot");
  const visible = visibleIn(frame, box, room ?? UNMEASURED);
  const isZoomed = visible.width < box.width || visible.height < box.height;
  const cursor = props.cursor && contains(box, props.cursor) ? props.cursor : undefined;

  const pan = (by: Point): void => onView(panned(view, box, by));
  const zoomAbout = (factor: number, pivot: Point): void => {
    const next = zoomed(view, box, factor, pivot);
    onView(next === box && !home ? undefined : next);
  };
  const zoom = (factor: number): void =>
    zoomAbout(factor, cursor ? { x: cursor.x + 0.5, y: cursor.y + 0.5 } : centre(view));
  const pickAt = (pixel: Point): void => {
    const { x, y } = toArray(frame, pixel);
    onPick?.({ x: Math.floor(x), y: Math.floor(y) });
  };
  const handlers = useGestures(surface, {
    click: pickAt,
    drag: (from, to) =>
      isZoomed
        ? pan({ x: (from.x - to.x) / frame.width, y: (from.y - to.y) / frame.height })
        : pickAt(to),
    zoom: (factor, pixel) => zoomAbout(factor, toArray(frame, pixel)),
  });

  const press = (event: KeyboardEvent): void => {
    const direction = event.altKey ? undefined : DIRECTIONS.get(event.key);
    const key = event.ctrlKey || event.metaKey ? "" : event.key;
    const factor = ZOOM_KEYS.get(key);
    if (direction) {
      const length = event.shiftKey ? LONG_STEP : 1;
      const from = onPick ? (props.cursor ?? { x: box.left, y: box.top }) : { x: 0, y: 0 };
      (onPick ?? pan)({ x: from.x + direction.x * length, y: from.y + direction.y * length });
      event.preventDefault();
    } else if (factor) {
      zoom(factor);
    } else if (key === "0") {
      onView(undefined);
    }
  };

  const follow = useEffectEvent((x?: number, y?: number) => {
    if (props.view && room && x !== undefined && y !== undefined && !contains(visible, { x, y })) {
      pan({ x: x + 0.5 - centre(view).x, y: y + 0.5 - centre(view).y });
    }
  });
  useEffect(() => follow(cursor?.x, cursor?.y), [cursor?.x, cursor?.y]);

  const matrix = `matrix(${frame.width} 0 0 ${frame.height} ${frame.x} ${frame.y})`;
  const style = { "--cell": `${Math.min(frame.width, frame.height)}px` } as CSSProperties;
  return (
    <div className="picture" style={style} data-kind={sheet.kind} data-zoomed={isZoomed}>
      <button
        ref={surface}
        type="button"
        className="surface"
        aria-label={`${name} ${sheet.kind}`}
        aria-description="The arrow keys move, + and - zoom, and 0 resets the zoom."
        onKeyDown={press}
        {...handlers}
      >
        {room && sheet.kind === "image" && sheet.pixels.length > 0 && (
          <Raster sheet={sheet} frame={frame} />
        )}
        {room && (
          <svg aria-hidden="true">
            {sheet.kind === "plot" && <Plot sheet={sheet} frame={frame} visible={visible} />}
            <g className="marks" transform={matrix}>
              {marks}
            </g>
            <Labels sheet={sheet} frame={frame} visible={visible} />
            {cursor && <Cursor at={cursor} frame={frame} />}
          </svg>
        )}
      </button>
      <ZoomButtons zoom={zoom} reset={() => onView(undefined)} />
    </div>
  );
}
