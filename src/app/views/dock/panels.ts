// The dock's panels, in the order of their tabs. A panel's code is loaded when it is first opened,
// and it is mounted only while it is open.

import {
  Cpu,
  GitCompareArrows,
  GraduationCap,
  Grid3x3,
  Images,
  Layers,
  type LucideIcon,
  WandSparkles,
  Workflow,
} from "lucide-react";
import { type ComponentType, lazy } from "react";

export interface DockPanel {
  readonly title: string;
  readonly icon: LucideIcon;
  /** What it is for, in a few words. */
  readonly hint: string;
  readonly View: ComponentType;
}

export const PANELS: readonly DockPanel[] = [
  {
    title: "Data",
    icon: Images,
    hint: "Inputs, stages and outputs as pictures, on your own data and Params",
    View: lazy(() => import("../data/DataPanel.tsx")),
  },
  {
    title: "Data flow",
    icon: Workflow,
    hint: "Where each stage runs, and every copy and launch with its time",
    View: lazy(() => import("../data-flow/DataFlowPanel.tsx")),
  },
  {
    title: "Kernel card",
    icon: Cpu,
    hint: "Each kernel's shape, memory and counters",
    View: lazy(() => import("../kernel-card/KernelCardPanel.tsx")),
  },
  {
    title: "Who computes what",
    icon: Grid3x3,
    hint: "Tiles, footprints, and a work-group from barrier to barrier",
    View: lazy(() => import("../who/WhoPanel.tsx")),
  },
  {
    title: "Passes",
    icon: Layers,
    hint: "Lowering, one pass at a time",
    View: lazy(() => import("../passes/PassesPanel.tsx")),
  },
  {
    title: "Compare",
    icon: GitCompareArrows,
    hint: "Pin a result, and see what a change does to it",
    View: lazy(() => import("../compare/ComparePanel.tsx")),
  },
  {
    title: "Tune",
    icon: WandSparkles,
    hint: "An automatic schedule, or a search for the fastest",
    View: lazy(() => import("../tune/TunePanel.tsx")),
  },
  {
    title: "Lessons",
    icon: GraduationCap,
    hint: "A short course on GPU offload, with exercises",
    View: lazy(() => import("../lessons/LessonsPanel.tsx")),
  },
];
