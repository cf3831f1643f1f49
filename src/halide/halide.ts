// The entry point of the API. It finds what a name or an operator means for an object, and leaves
// the meaning itself to the tables and classes around it.

import type { NdArray } from "../ir/array.ts";
import type { Diagnostic } from "../ir/diagnostic.ts";
import type { Span } from "../ir/source.ts";
import { typeName } from "../ir/type.ts";
import { Call, describe, isList, isNumber, unwrap } from "./call.ts";
import { BufferObject, bufferValue } from "./data/buffer.ts";
import { convertsToExpr, ExprObject, exprValue, toExpr } from "./expr/expr-object.ts";
import { BINARY_OPERATIONS, UNARY_OPERATIONS } from "./expr/operators.ts";
import { convert } from "./expr/promote.ts";
import { arithmeticOf } from "./func/func-ref.ts";
import { withKeywords } from "./keywords.ts";
import { CLASSES, ROOT } from "./library.ts";
import { ApiClass, ApiFunction, Instance, Namespace } from "./object.ts";
import { GeneratorObject } from "./pipeline/generator.ts";
import { hostExtreme } from "./pipeline/generator-param.ts";
import { applyGenerator, createGenerator } from "./pipeline/generator-use.ts";
import { runGenerators } from "./pipeline/registered.ts";
import { captureUnmarked } from "./pipeline/unmarked.ts";
import type {
  AssignmentOperator,
  BinaryOperator,
  GeneratorClass,
  GeneratorSettings,
  Halide,
  HalideOptions,
  Host,
  UnaryOperator,
} from "./protocol.ts";
import { Session } from "./session.ts";
import { INTERNAL_NAMES, UNSUPPORTED } from "./unsupported.ts";
import { type HalideObject, hostBool, type TemplateArgument, type Value } from "./value.ts";

const NOWHERE: Span = { file: 0, start: 0, end: 0 };

/** What each use of the API costs, beside the work that depends on its arguments. */
const API_STEPS = 30;

/** The objects whose members an instance has, in the order in which they are searched. */
function* receiversOf(instance: Instance): Generator<Instance> {
  const meant = unwrap(instance);
  if (meant instanceof Instance && meant !== instance) {
    yield* receiversOf(meant);
  }
  yield instance;
  yield* instance.delegates?.() ?? [];
}

/** Undefined if neither is of a class that can be compared. */
function compareObjects(a: Value, b: Value): boolean | undefined {
  return (
    (a instanceof Instance ? a.equals?.(b) : undefined) ??
    (b instanceof Instance ? b.equals?.(a) : undefined)
  );
}

function templateText(arg: TemplateArgument): string {
  switch (arg.kind) {
    case "scalar":
      return typeName(arg.type);
    case "integer":
      return String(arg.value);
    case "class":
      return objectText(arg.class);
    case "array":
      return `${templateText(arg.element)}[${arg.length ?? ""}]`;
    case "foreign":
      return arg.name;
    default:
      return arg.kind;
  }
}

function objectText(object: HalideObject): string {
  if (object instanceof ApiClass) {
    const args = object.typeArgs.map(templateText).join(", ");
    return args === "" ? object.spec.name : `${object.spec.name}<${args}>`;
  }
  if (object instanceof ApiFunction || object instanceof Namespace) {
    return object.name;
  }
  const meant = unwrap(object);
  if (isNumber(meant) || typeof meant === "string") {
    return typeof meant === "string" ? meant : String(meant.value);
  }
  return (meant instanceof Instance ? meant.toText?.() : undefined) ?? `<${object.className}>`;
}

class Api implements Halide {
  readonly root = ROOT;
  readonly #session: Session;

  constructor(host: Host, options: HalideOptions) {
    this.#session = new Session(host, options);
  }

  get diagnostics(): readonly Diagnostic[] {
    return this.#session.diagnostics;
  }

  #site(
    name: string,
    span: Span,
    args: readonly Value[] = [],
    typeArgs?: readonly TemplateArgument[],
  ): Call {
    this.#session.options.budget.step(span, API_STEPS);
    return new Call(this.#session, span, name, args.map(unwrap), typeArgs);
  }

  #find(owner: HalideObject, name: string, site: Call): Value {
    if (owner instanceof Namespace) {
      return owner.members.get(name)?.(site);
    }
    if (owner instanceof ApiClass) {
      const member = owner.spec.statics?.get(name)?.(site);
      // `Buffer<float>::make_scalar` takes its type from the class.
      return member instanceof ApiFunction
        ? this.instantiate(member, owner.typeArgs, site.span)
        : member;
    }
    for (const receiver of owner instanceof Instance ? receiversOf(owner) : []) {
      const spec = CLASSES.get(receiver.className)?.spec;
      const member = spec?.members?.get(name)?.(receiver, site);
      if (member !== undefined) {
        return member;
      }
    }
    return undefined;
  }

  lookup(owner: HalideObject, name: string, span: Span): Value {
    const site = this.#site(name, span);
    const member = this.#find(owner, name, site);
    if (member !== undefined || owner instanceof GeneratorObject) {
      return member;
    }
    if (owner instanceof Namespace && owner.name === "Internal" && INTERNAL_NAMES.has(name)) {
      site.refuse(
        "unsupported",
        `Halide::Internal::${name} is not supported: it reaches into Halide's own compiler.`,
      );
    }
    const reason = UNSUPPORTED.get(owner instanceof Namespace ? name : `.${name}`);
    return reason === undefined
      ? undefined
      : site.refuse("unsupported", `${name} is not supported: ${reason}.`);
  }

  namesIn(owner: HalideObject): string[] {
    if (owner instanceof Instance) {
      const tables = [...receiversOf(owner)].map((one) => CLASSES.get(one.className)?.spec.members);
      return tables.flatMap((members) => [...(members?.keys() ?? [])]);
    }
    const members = owner instanceof ApiClass ? owner.spec.statics : undefined;
    return [...((owner instanceof Namespace ? owner.members : members)?.keys() ?? [])];
  }

  setMember(owner: HalideObject, name: string, value: Value, span: Span): void {
    const site = this.#site(name, span);
    if (!(owner instanceof Instance && owner.setMember?.(name, unwrap(value), site))) {
      site.refuse("read-only", `${name} of ${describe(owner)} cannot be assigned to.`);
    }
  }

  instantiate(generic: HalideObject, args: readonly TemplateArgument[], span: Span): HalideObject {
    if (generic instanceof ApiClass) {
      return new ApiClass(generic.spec, args);
    }
    return generic instanceof ApiFunction
      ? new ApiFunction(generic.name, generic.run, args)
      : this.#site("", span).refuse(
          "not-a-template",
          `${objectText(generic)} takes no template arguments.`,
        );
  }

  call(
    callee: HalideObject,
    args: readonly Value[],
    span: Span,
    keywords?: ReadonlyMap<string, Value>,
  ): Value {
    const named = (call: Call, order?: readonly string[]): Call =>
      keywords?.size ? withKeywords(call, keywords, order) : call;
    if (callee instanceof ApiFunction) {
      const result =
        hostExtreme(callee.name, args) ??
        callee.run(named(this.#site(callee.name, span, args, callee.typeArgs)));
      this.#session.host.observer?.called(callee.name, result, span);
      return result;
    }
    if (callee instanceof ApiClass) {
      return this.#construct(
        callee,
        named(this.#site(callee.spec.name, span, args, callee.typeArgs)),
      );
    }
    const target = unwrap(callee);
    const order = target instanceof Instance ? target.keywordsAfter?.(args.length) : undefined;
    const site = named(this.#site(order ? "This Callable" : "This access", span, args), order);
    if (target instanceof Instance && target.apply !== undefined) {
      return target.apply(site);
    }
    return site.refuse(
      "not-callable",
      `This is ${describe(target)}, which takes no coordinates and cannot be called.`,
    );
  }

  #construct({ spec }: ApiClass, call: Call): Instance {
    const [only] = call.args;
    if (
      call.args.length === 1 &&
      only instanceof Instance &&
      only.className === spec.name &&
      !spec.fits
    ) {
      return only.copy?.() ?? only;
    }
    return (
      spec.construct?.(call) ??
      call.refuse("not-constructible", `A program cannot make a ${spec.name} itself.`)
    );
  }

  index(object: HalideObject, index: Value, span: Span): Value {
    const target = unwrap(object);
    const site = this.#site("[]", span);
    if (target instanceof Instance && target.at !== undefined) {
      return target.at(site.toInt(index), site);
    }
    if (site.isPython && target instanceof Instance && target.apply !== undefined) {
      return this.call(object, isList(index) ? index.items : [index], span);
    }
    const advice =
      target instanceof Instance && target.apply ? " Write its coordinates in round brackets." : "";
    return site.refuse(
      "not-indexable",
      `This is ${describe(target)}, which has no elements to choose with [].${advice}`,
    );
  }

  binary(operator: BinaryOperator, a: Value, b: Value, span: Span): Value {
    const site = this.#site(`The operator ${operator}`, span, [a, b]);
    const [left, right] = site.args;
    if ((operator === "==" || operator === "!=") && !site.args.every(convertsToExpr)) {
      const isEqual = compareObjects(left, right) ?? (site.isPython ? left === right : undefined);
      if (isEqual !== undefined) {
        return hostBool(isEqual === (operator === "=="));
      }
    }
    return exprValue(BINARY_OPERATIONS[operator](left, right, site), site);
  }

  unary(operator: UnaryOperator, operand: HalideObject, span: Span): Value {
    const site = this.#site(`The operator ${operator}`, span);
    return exprValue(UNARY_OPERATIONS[operator](toExpr(operand, site), site), site);
  }

  assign(target: HalideObject, operator: AssignmentOperator, value: Value, span: Span): Value {
    const site = this.#site(`The operator ${operator}`, span);
    const given = unwrap(value);
    const handled = target instanceof Instance ? target.assign?.(operator, given, site) : undefined;
    if (handled !== undefined) {
      return handled;
    }
    if (operator === "=") {
      const isLoopName =
        target instanceof Instance &&
        target.toLoopName !== undefined &&
        target.className !== "RDom";
      const loopName = isLoopName && given instanceof Instance && given.toLoopName !== undefined;
      return loopName ? given : this.copy(this.convert(given, this.classOf(target), span));
    }
    if (site.isPython || !["+=", "-=", "*=", "/="].includes(operator)) {
      return this.binary(arithmeticOf(operator), target, given, span);
    }
    // In C++, `e += v` keeps the type of `e`.
    const operand = new ExprObject(convert(toExpr(target, site).type, toExpr(given, site)));
    return this.binary(arithmeticOf(operator), target, operand, span);
  }

  match(value: Value, to: HalideObject): "exact" | "converts" | "none" {
    if (!(to instanceof ApiClass)) {
      return "none";
    }
    const { spec, typeArgs } = to;
    for (const candidate of [value, unwrap(value)]) {
      if (candidate instanceof Instance && candidate.className === spec.name) {
        return spec.fits?.(candidate, new Call(this.#session, NOWHERE, spec.name, [], typeArgs)) ===
          false
          ? "converts"
          : "exact";
      }
    }
    const isEmpty = isList(value) && value.items.length === 0 && spec.construct !== undefined;
    return isEmpty || spec.accepts?.(unwrap(value)) ? "converts" : "none";
  }

  convert(value: Value, to: HalideObject, span: Span): HalideObject {
    const name = objectText(to);
    const site = this.#site(name, span, [value], to instanceof ApiClass ? to.typeArgs : []);
    const [given] = site.args;
    if (to instanceof ApiClass) {
      const { spec } = to;
      const same = [value, given].find(
        (one) => one instanceof Instance && one.className === spec.name,
      );
      if (same instanceof Instance && !spec.fits) {
        return same;
      }
      if (isList(given)) {
        return this.#construct(to, site.withArgs(site.itemsOf(given)));
      }
      if (spec.accepts?.(given)) {
        return spec.convert?.(given, site) ?? this.#construct(to, site);
      }
    }
    return site.refuse(
      "no-conversion",
      `This is ${describe(given)}, which does not convert to ${name}.`,
    );
  }

  classOf(object: HalideObject): HalideObject {
    if (object instanceof BufferObject && object.declared.type !== undefined) {
      const buffer = CLASSES.get("Buffer") ?? object;
      return this.instantiate(buffer, [{ kind: "scalar", type: object.declared.type }], NOWHERE);
    }
    return CLASSES.get(object.className) ?? object;
  }

  copy(object: HalideObject): HalideObject {
    return (object instanceof Instance ? object.copy?.() : undefined) ?? object;
  }

  label(object: HalideObject, name: string): HalideObject {
    return (object instanceof Instance ? object.label?.(name) : undefined) ?? object;
  }

  toHost(object: HalideObject): Value {
    return object instanceof Instance ? object.toHost?.() : undefined;
  }

  elementsOf(object: HalideObject, span: Span): readonly Value[] | undefined {
    return object instanceof Instance
      ? object.elements?.(this.#site("This loop", span))
      : undefined;
  }

  toText(object: HalideObject): string {
    return objectText(object);
  }

  wrapArray(array: NdArray): HalideObject {
    return bufferValue(array, this.#session);
  }

  arrayOf(object: HalideObject): NdArray | undefined {
    return object instanceof BufferObject ? object.held?.array : undefined;
  }

  runGenerators(generators: readonly GeneratorClass[]): void {
    runGenerators(generators, this.#session);
  }

  createGenerator(generator: GeneratorClass, settings: GeneratorSettings, context?: Value): void {
    createGenerator(generator, settings, context, this.#site(generator.name, generator.span));
  }

  callGenerator(
    generator: GeneratorClass,
    settings: GeneratorSettings,
    inputs: readonly Value[],
    named: ReadonlyMap<string, Value>,
  ): readonly HalideObject[] {
    const instance = new GeneratorObject(generator, settings, this.#session).declareMembers();
    applyGenerator(instance, this.#site(generator.name, generator.span, inputs), named);
    this.#session.usedGenerators.add(generator.name);
    return instance.outputFuncs;
  }

  registerGenerator(name: string, make: () => GeneratorClass): void {
    this.#session.registeredGenerators.set(name, make);
  }

  hasCaptured(): boolean {
    return this.#session.hasCaptured;
  }

  captureUnmarked(name: string | undefined, span: Span): boolean {
    return captureUnmarked(name, this.#site("The pipeline", span));
  }
}

export function createHalide(host: Host, options: HalideOptions): Halide {
  return new Api(host, options);
}
