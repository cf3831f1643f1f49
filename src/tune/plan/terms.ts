// Which loops of a reduction are shared out. A short one, as over the channels of a pixel, would
// leave most of the device idle, so it stays inside each work-item.

import { nth } from "../../ir/assert.ts";
import type { Axis, StageFacts } from "../analysis/stage.ts";
import { WARP } from "./device.ts";

export interface Terms {
  /** Every reduction loop. Neighbouring work-items lie along the first. */
  readonly loops: readonly Axis[];
  /** The one that is cut into a slice for each work-group. */
  readonly sliced: Axis;
  /** Whether a slice is made of whole runs of the first loop. */
  readonly hasRows: boolean;
}

export function termsOf({ serial }: StageFacts): Terms {
  const long = serial.filter(({ extent }) => extent >= WARP);
  const candidates = long.length > 0 ? long : serial;
  const [shared, sliced] = [nth(candidates, 0), nth(candidates, -1)];
  const loops = [shared, ...serial.filter((axis) => axis !== shared)];
  return { loops, sliced, hasRows: sliced !== shared };
}
