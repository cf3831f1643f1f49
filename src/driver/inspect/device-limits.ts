// What common devices allow a kernel, and a warning for each limit that one nears or passes.

export interface Demands {
  readonly groupSize: readonly number[];
  /** For each work-group. */
  readonly localBytes: number;
  /** The arrays and structs of each work-item. */
  readonly privateBytes: number;
}

export interface LimitWarning {
  readonly isPassed: boolean;
  readonly text: string;
}

interface Resource {
  readonly amountOf: (demands: Demands) => number;
  readonly unit: string;
  /** Smallest first, each with the end of a sentence that says whose it is. */
  readonly limits: readonly (readonly [number, string])[];
}

/** A kernel that uses more than this share of a limit is near it. */
const NEAR = 0.8;

const RESOURCES: readonly Resource[] = [
  {
    amountOf: ({ groupSize }) => groupSize.reduce((total, size) => total * size, 1),
    unit: "work-items in a group",
    limits: [
      [256, "many AMD, Intel and mobile GPUs allow"],
      [1024, "the largest GPUs allow"],
    ],
  },
  {
    amountOf: ({ groupSize }) => groupSize[2] ?? 1,
    unit: "work-items in a group's third dimension",
    limits: [[64, "NVIDIA's GPUs allow"]],
  },
  {
    amountOf: ({ localBytes }) => localBytes,
    unit: "bytes of local memory",
    limits: [
      [16384, "WebGPU guarantees"],
      [32768, "OpenCL 1.2 guarantees"],
      [49152, "NVIDIA's OpenCL allows"],
      [65536, "AMD's and Intel's GPUs allow"],
    ],
  },
  {
    amountOf: ({ privateBytes }) => privateBytes,
    unit: "bytes of private arrays",
    limits: [[1020, "a work-item's registers hold on most GPUs; the rest spills to slow memory"]],
  },
];

/** For each resource, the largest limit that is passed, and the next if it is near. */
export function limitWarnings(demands: Demands): LimitWarning[] {
  return RESOURCES.flatMap(({ amountOf, unit, limits }) => {
    const amount = amountOf(demands);
    const passed = limits.findLast(([limit]) => amount > limit);
    const near = limits.find(([limit]) => amount <= limit && amount > NEAR * limit);
    return [passed, near]
      .filter((found) => found !== undefined)
      .map(([limit, whose]) => {
        const nearness = amount === limit ? "all of" : "close to";
        const relation = amount > limit ? "more than" : nearness;
        const text = `${amount} ${unit} is ${relation} the ${limit} that ${whose}.`;
        return { isPassed: amount > limit, text };
      });
  });
}
