// The C names of HalideRuntime.h with which a program asks about types, targets and its device.

import { HalideObject } from "../../../halide/value.ts";
import { halideNamespace } from "../evaluate/bridge.ts";
import type { Site } from "../evaluate/machine.ts";
import { pointerToPlace } from "../evaluate/memory.ts";
import { Native } from "../evaluate/native.ts";
import type { Entity, Namespace } from "../evaluate/scope.ts";
import { AUTO } from "../evaluate/types.ts";
import { Compound, type Operand, Variable } from "../evaluate/values.ts";
import { functionEntries, namespaceOver, typeEntry, valueEntry } from "./entries.ts";

/** Our kernels are OpenCL C 1.2. */
const DEVICE_VERSION = [1, 2];

class DeviceInterface extends Compound {
  readonly type = AUTO;

  override member(name: string): Operand {
    return name === "compute_capability"
      ? new Native(name, (args) => {
          for (const [index, number] of DEVICE_VERSION.entries()) {
            args
              .pointer(index + 1)
              .dereference(args.site)
              .set(number);
          }
          return 0;
        })
      : undefined;
  }
}

const FIXED = namespaceOver(
  {
    halide_error_code_success: valueEntry(0),
    halide_error_code_generic_error: valueEntry(-1),
    halide_device_interface_t: typeEntry(AUTO),
  },
  functionEntries({
    get_device_interface_for_device_api(args) {
      args.rest();
      return pointerToPlace(new Variable(AUTO, new DeviceInterface()));
    },
  }),
);

const CLASSES: ReadonlyMap<string, string> = new Map([
  ["halide_type_t", "Type"],
  ["halide_type_code_t", "TypeCode"],
]);

/** The enumerations whose members C names with a prefix, and in lower case. */
const PREFIXES: readonly (readonly [prefix: string, enumeration: string])[] = [
  ["halide_type_", "TypeCode"],
  ["halide_target_feature_", "TargetFeature"],
];

function findInApi(name: string, site: Site): Entity | undefined {
  const { halide } = site.machine;
  const className = CLASSES.get(name);
  if (className !== undefined) {
    return halideNamespace(halide.root, site).find(className, site);
  }
  const [prefix, enumeration] = PREFIXES.find(([start]) => name.startsWith(start)) ?? [];
  const owner = enumeration && halide.lookup(halide.root, enumeration, site.span);
  if (prefix === undefined || !(owner instanceof HalideObject)) {
    return undefined;
  }
  const bare = (text: string): string => text.replaceAll("_", "").toLowerCase();
  const member = halide.namesIn(owner).find((one) => bare(prefix + one) === bare(name));
  return member === undefined ? undefined : halideNamespace(owner, site).find(member, site);
}

export const HALIDE_RUNTIME: Namespace = {
  find: (name, site) => FIXED.find(name, site) ?? findInApi(name, site),
  names: FIXED.names,
};
