// The names of the API, for completion and for the documentation.

import { CLASSES, NAMESPACES, ROOT } from "./library.ts";

/** Such as `select`, `BoundaryConditions::repeat_edge`, `Func::split` and `Target::OpenCL`. */
export function apiNames(): string[] {
  const owners = [
    ...NAMESPACES.map(({ name, members }) => ({ name, names: [...members.keys()] })),
    ...[...CLASSES.values()].map(({ spec }) => ({
      name: spec.name,
      names: [...(spec.statics?.keys() ?? []), ...(spec.members?.keys() ?? [])],
    })),
  ];
  return [
    ...ROOT.members.keys(),
    ...owners.flatMap((owner) => owner.names.map((name) => `${owner.name}::${name}`)),
  ];
}
