// `Range` and `Region`: a min and an extent, and one of those for each dimension.

import { OBJECT_STEPS } from "../../ir/budget.ts";
import type { Expr } from "../../ir/expr.ts";
import { type Call, isList, isNumber } from "../call.ts";
import { type ClassSpec, Instance, instanceMembers, sameFor } from "../object.ts";
import { hostBool, hostInt, list, type Reference, type Value } from "../value.ts";
import { ExprObject, toOptionalExpr } from "./expr-object.ts";

class RangeObject extends Instance {
  readonly className = "Range";

  constructor(
    public min: Expr | undefined,
    public extent: Expr | undefined,
  ) {
    super();
  }

  override elements(): readonly Value[] {
    return [new ExprObject(this.min), new ExprObject(this.extent)];
  }

  override setMember(name: string, value: Value, call: Call): boolean {
    if (name !== "min" && name !== "extent") {
      return false;
    }
    this[name] = toOptionalExpr(value, call);
    return true;
  }

  override copy(): RangeObject {
    return new RangeObject(this.min, this.extent);
  }
}

function toRange(value: Value, call: Call): RangeObject {
  const items = call.itemsOf(value);
  if (items.length !== 0 && items.length !== 2) {
    call.expected("a min and an extent", value);
  }
  return new RangeObject(toOptionalExpr(items[0], call), toOptionalExpr(items[1], call));
}

function rangeFromArguments(call: Call): RangeObject {
  return toRange(call.args.length === 1 ? call.args[0] : list(call.args), call);
}

class RegionObject extends Instance {
  readonly className = "Region";

  constructor(readonly ranges: RangeObject[]) {
    super();
  }

  override elements(): readonly Value[] {
    return this.ranges;
  }

  override at(index: number, call: Call): Reference {
    call.pick(this.ranges, index, "This Region");
    return {
      kind: "reference",
      get: () => this.ranges[index],
      set: (value) => {
        this.ranges[index] = toRange(value, call);
      },
      address: () => undefined,
    };
  }

  override copy(): Instance {
    return new RegionObject(this.ranges.map((range) => range.copy()));
  }
}

function isRange(value: Value): boolean {
  return isList(value) || value instanceof RangeObject;
}

/** Reads a Region, a list of pairs, several pairs, or mins and extents in turn. */
export function toRanges(args: readonly Value[], call: Call): RangeObject[] {
  const [only] = args;
  if (args.length === 1 && (isList(only) || only instanceof RegionObject)) {
    return toRanges(call.itemsOf(only), call);
  }
  if (args.every(isRange)) {
    return args.map((arg) => toRange(arg, call));
  }
  if (args.length % 2 !== 0) {
    call.refuse("bad-arguments", `${call.name} needs a min and an extent for each dimension.`);
  }
  const starts = args.flatMap((_, index) => (index % 2 === 0 ? [index] : []));
  return starts.map((start) => toRange(list(args.slice(start, start + 2)), call));
}

export const RANGE_CLASS: ClassSpec = {
  name: "Range",
  construct: rangeFromArguments,
  accepts: isList,
  members: instanceMembers(
    RangeObject,
    {},
    { min: (self) => new ExprObject(self.min), extent: (self) => new ExprObject(self.extent) },
  ),
};

function constructRegion(call: Call): Instance {
  if (call.args.length === 1 && isNumber(call.args[0])) {
    const blank = (): RangeObject => new RangeObject(undefined, undefined);
    call.budget.allocate(call.span, call.int(0), call.int(0) * OBJECT_STEPS);
    return new RegionObject(Array.from({ length: call.int(0) }, blank));
  }
  return new RegionObject(toRanges(call.args, call));
}

export const REGION_CLASS: ClassSpec = {
  name: "Region",
  construct: constructRegion,
  accepts: isList,
  members: instanceMembers(RegionObject, {
    size: (self) => hostInt(self.ranges.length),
    empty: (self) => hostBool(self.ranges.length === 0),
    ...sameFor(["push_back", "emplace_back"], (self: RegionObject, call: Call): undefined => {
      self.ranges.push(rangeFromArguments(call));
    }),
  }),
};
