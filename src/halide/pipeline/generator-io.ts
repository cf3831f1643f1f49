// A Generator's Inputs and Outputs. An Input is simply a Param or an ImageParam, and an Output is a
// Func with a declared type and a buffer.

import { nth } from "../../ir/assert.ts";
import { ref } from "../../ir/build.ts";
import type { ScalarType } from "../../ir/type.ts";
import { type Call, counted, isList, isNumber } from "../call.ts";
import { BufferObject } from "../data/buffer.ts";
import { outputBuffersOf } from "../data/buffer-parameter.ts";
import { checkedRank, IMAGE_PARAM_CLASS, ImageParamObject, toRank } from "../data/image-param.ts";
import { PARAM_CLASS, ParamObject } from "../data/param.ts";
import { define } from "../func/define.ts";
import { FuncObject, type Signature, toFunc } from "../func/func.ts";
import { FUNC_CLASS, typeOfFunc } from "../func/func-class.ts";
import { imageFunc } from "../func/wrappers.ts";
import {
  ApiClass,
  ApiFunction,
  type ClassSpec,
  Instance,
  instanceMembers,
  sameFor,
} from "../object.ts";
import type { AssignmentOperator } from "../protocol.ts";
import { describeTypes, TypeObject, templateType, toScalarType } from "../type.ts";
import { hostBool, hostInt, type TemplateArgument, type Value } from "../value.ts";
import type { GeneratorObject } from "./generator.ts";
import { parseType, refuseSetting } from "./generator-param.ts";
import { TupleInputObject } from "./tuple-input.ts";

const LONGEST_ARRAY = 1024;

/** Halide's build scripts give such a type. A source that is pasted alone comes without them. */
export function assumeType(name: string, call: Call): ScalarType {
  call.session.report({
    severity: "warning",
    code: "assumed-type",
    message: `${name} has no type, so it is taken to be uint8. Declare another, or set a generator parameter such as ${name}.type=float32.`,
    span: call.span,
  });
  return "u8";
}

export class OutputObject extends Instance {
  readonly className = "Output";
  func: FuncObject;

  constructor(
    readonly name: string,
    signature: Signature,
    private readonly isBuffer: boolean,
    call: Call,
  ) {
    super();
    this.func = new FuncObject(call.session, call.span, name);
    this.func.signature = { ...signature };
  }

  override toFunc(): FuncObject {
    return this.func;
  }

  override apply(call: Call): Value {
    return this.func.apply(call);
  }

  /** `output = f` makes `f` itself the output, so either name schedules it. */
  override assign(operator: AssignmentOperator, value: Value, call: Call): Instance | undefined {
    if (operator !== "=") {
      return undefined;
    }
    const func =
      value instanceof BufferObject
        ? imageFunc(value.contents(call).buffer, call)
        : toFunc(value, call);
    func.requireDefined(call);
    this.#checkAssignable(func, call);
    if (func.image !== undefined || func.outputName !== undefined) {
      const args = func.variables.map(ref);
      define(this.func, args, func.read(args, call), call);
      return this;
    }
    for (const [index, buffer] of this.func.outputBuffers.entries()) {
      buffer.func = func;
      func.outputBuffers[index] ??= buffer;
    }
    func.outputName = this.name;
    this.func = func;
    return this;
  }

  #checkAssignable(func: FuncObject, call: Call): void {
    if (this.func.isDefined) {
      call.refuse("already-defined", `The Output ${this.name} is already defined.`);
    }
    const describe = ({
      types = func.id.types,
      dimensions = func.id.dimensions,
    }: Signature): string => `${describeTypes(types)} in ${counted(dimensions, "dimension")}`;
    if (describe(this.func.signature) !== describe(func.signature)) {
      call.refuse(
        "definition-type",
        `The Output ${this.name} is declared as ${describe(this.func.signature)}, but ${func.name} is ${describe(func.signature)}.`,
      );
    }
  }

  override delegates(): readonly Instance[] {
    const buffer = nth(outputBuffersOf(this.func), 0);
    return this.isBuffer ? [this.func, buffer] : [this.func];
  }

  override toText(): string {
    return this.name;
  }
}

/** An array of Inputs or Outputs, whose elements are named `name_0`, `name_1` and so on. */
export class PortArrayObject extends Instance {
  readonly className = "GeneratorArray";
  readonly items: Instance[] = [];

  constructor(
    readonly name: string,
    private readonly make: (name: string) => Instance,
  ) {
    super();
  }

  resize(size: number, call: Call): undefined {
    if (size < 0 || size > LONGEST_ARRAY) {
      call.refuse(
        "bad-argument",
        `The array ${this.name} can have 0 to ${LONGEST_ARRAY} elements, not ${size}.`,
      );
    }
    this.items.splice(size);
    while (this.items.length < size) {
      this.items.push(this.make(`${this.name}_${this.items.length}`));
    }
  }

  override elements(): readonly Value[] {
    return this.items;
  }

  override at(index: number, call: Call): Value {
    return call.pick(
      this.items,
      index,
      `The array ${this.name}, whose size ${this.name}.size sets,`,
    );
  }
}

type Shape = "buffer" | "func" | "scalar";

/** What the declaration and the generator parameters say of an Input or Output. */
interface Port {
  readonly shape: Shape;
  readonly signature: Signature;
  /** A scalar Input's default and range. */
  readonly values: readonly Value[];
}

function shapeOf(element: TemplateArgument | undefined, call: Call): [Shape, Signature] {
  const owner =
    element?.kind === "class" && element.class instanceof ApiClass ? element.class : undefined;
  if (owner?.spec.name === "Buffer") {
    const [type, rank] = [templateType(owner.typeArgs[0], call), owner.typeArgs[1]];
    const dimensions =
      rank?.kind === "integer" && rank.value >= 0 ? checkedRank(rank.value, call) : undefined;
    return ["buffer", { types: type && [type], dimensions }];
  }
  if (owner?.spec.name === "Func" || owner?.spec.name === "Expr") {
    return [owner.spec.name === "Func" ? "func" : "scalar", {}];
  }
  const type = templateType(element, call);
  return ["scalar", { types: type && [type] }];
}

function readPort(shape: Shape, declared: Signature, generator: GeneratorObject, call: Call): Port {
  const name = call.string(0);
  const args = call.args.slice(1);
  const typeArgs = args
    .flatMap((arg) => (isList(arg) ? arg.items : [arg]))
    .filter((arg) => arg instanceof TypeObject);
  const values = args.filter(isNumber);
  const typeText = generator.takeSetting(`${name}.type`);
  const rankText = generator.takeSetting(`${name}.dim`);
  let types: readonly ScalarType[] | undefined = declared.types;
  if (typeArgs.length > 0) {
    types = typeArgs.map((type) => toScalarType(type, call));
  }
  types ??= typeText?.split(",").map((text) => parseType(`${name}.type`, text, call));
  const rank =
    values[0] ?? (rankText === undefined ? undefined : parseCount(`${name}.dim`, rankText, call));
  const dimensions =
    shape === "scalar"
      ? 0
      : (declared.dimensions ?? (rank === undefined ? undefined : toRank(rank, call)));
  return { shape, signature: { types, dimensions }, values };
}

function parseCount(name: string, text: string, call: Call): Value {
  return /^\d{1,6}$/.test(text)
    ? hostInt(Number(text))
    : refuseSetting(name, text, "a count", call);
}

function makeInput(name: string, { shape, signature, values }: Port, call: Call): Instance {
  const [type] = signature.types ?? [];
  if (signature.types !== undefined && signature.types.length > 1) {
    if (shape !== "func") {
      call.refuse("bad-argument", `The Input ${name} is a Tuple, so it must be an Input<Func>.`);
    }
    return new TupleInputObject(name, signature.types, signature.dimensions, call);
  }
  if (shape !== "scalar") {
    return Object.assign(new ImageParamObject(call, name), {
      type,
      dimensions: signature.dimensions,
    });
  }
  if (type === undefined) {
    return call.refuse(
      "open-input",
      `The input ${name} has no type. Declare it, or set a generator parameter such as ${name}.type=float32.`,
    );
  }
  return new ParamObject(type, name, call).initialize(values, call);
}

function currentGenerator(call: Call): GeneratorObject {
  return (
    call.session.generator ??
    call.refuse("outside-generator", `${call.name} can only be a member of a Generator.`)
  );
}

/** Declares an Input or Output of the current Generator. In Python the shape is the class's. */
export function declarePort(
  direction: "inputs" | "outputs",
  given: Call,
  pythonShape?: Shape,
): Instance {
  const generator = currentGenerator(given);
  const [kind] = given.typeArgs;
  const hasSize = kind?.kind === "array" && isNumber(given.args[0]);
  const call = hasSize ? given.withArgs(given.args.slice(1)) : given;
  const [shape, declared] = pythonShape
    ? [pythonShape, {}]
    : shapeOf(kind?.kind === "array" ? kind.element : kind, call);
  const name = call.string(0);
  const port = readPort(shape, declared, generator, call);
  const make = (own: string): Instance =>
    direction === "inputs"
      ? makeInput(own, port, call)
      : new OutputObject(own, port.signature, shape !== "func", call);
  let declaration: Instance;
  if (kind?.kind === "array") {
    const array = new PortArrayObject(name, make);
    const text = generator.takeSetting(`${name}.size`) ?? "0";
    array.resize(
      hasSize ? given.int(0) : (kind.length ?? call.toInt(parseCount(`${name}.size`, text, call))),
      call,
    );
    declaration = array;
  } else {
    declaration = make(name);
  }
  generator.declare(direction, name, declaration, call);
  return declaration;
}

export const INPUT_CLASS: ClassSpec = {
  name: "Input",
  construct: (call) => declarePort("inputs", call),
  accepts: (value) =>
    value instanceof ParamObject ||
    value instanceof ImageParamObject ||
    value instanceof TupleInputObject ||
    value instanceof PortArrayObject,
  convert: (value, call) => call.to(value, Instance, "an Input"),
};

export const OUTPUT_CLASS: ClassSpec = {
  name: "Output",
  construct: (call) => declarePort("outputs", call),
  accepts: (value) => value instanceof PortArrayObject,
  convert: (value, call) => call.to(value, Instance, "an Output"),
  members: instanceMembers(OutputObject, {
    name: (self) => self.name,
    type: (self, call) => {
      self.func.signature.types ??= [assumeType(self.name, call)];
      return typeOfFunc(self.func, call);
    },
    set_type: (self, call): undefined => {
      self.func.signature.types = call.flatArgs().map((type) => toScalarType(type, call));
    },
    set_dimensions: (self, call): undefined => {
      self.func.signature.dimensions = toRank(call.args[0], call);
    },
    ...sameFor(["types_defined", "type_defined"], (self: OutputObject) =>
      hostBool(self.func.signature.types !== undefined),
    ),
    dims_defined: (self) => hostBool(self.func.signature.dimensions !== undefined),
  }),
};

/** An estimate for an array is one for each element. That of scalars follows the element's index. */
function estimateElements({ items }: PortArrayObject, call: Call): undefined {
  const isIndexed = items[0] instanceof ParamObject;
  const given = isIndexed ? call.withArgs(call.args.slice(1)) : call;
  for (const item of isIndexed ? [call.pick(items, call.int(0), "The array")] : items) {
    const target = item instanceof OutputObject ? item.func : item;
    const owner = [PARAM_CLASS, IMAGE_PARAM_CLASS, FUNC_CLASS].find(
      ({ name }) => name === target.className,
    );
    const method = owner?.members?.get(call.name)?.(target, call);
    call.to(method, ApiFunction, "elements that take estimates").run(given);
  }
}

export const PORT_ARRAY_CLASS: ClassSpec = {
  name: "GeneratorArray",
  members: instanceMembers(PortArrayObject, {
    name: (self) => self.name,
    ...sameFor(["size", "array_size"], (self: PortArrayObject) => hostInt(self.items.length)),
    ...sameFor(["resize", "set_array_size"], (self: PortArrayObject, call: Call) =>
      self.resize(call.int(0), call),
    ),
    at: (self, call) => self.at(call.int(0), call),
    ...sameFor(["set_estimate", "set_estimates"], estimateElements),
  }),
};
