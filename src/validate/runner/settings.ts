// The values that a run here gives to a host program's run-time choices.

import { DEFAULT_SETTINGS } from "../../ir/choices.ts";
import type { Module } from "../../ir/module.ts";
import type { Bindings } from "../javascript/evaluate.ts";

export function withSettings(bindings: Bindings, { choices, settings = {} }: Module): Bindings {
  const { gpuRatio = DEFAULT_SETTINGS.gpuRatio, variant = DEFAULT_SETTINGS.variant } = settings;
  const all = new Map(bindings);
  if (choices.gpuRatio) {
    all.set(choices.gpuRatio, gpuRatio);
  }
  if (choices.usesLocal) {
    all.set(choices.usesLocal, Number(variant === "local"));
  }
  return all;
}
