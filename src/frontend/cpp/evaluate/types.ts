// C++'s types as the evaluator sees them. `const` is not among them, and neither is the difference
// between types of one size and sign, such as `long` and `long long`.

import type { HalideObject } from "../../../halide/value.ts";
import { unreachable } from "../../../ir/assert.ts";
import { OBJECT_STEPS } from "../../../ir/budget.ts";
import { SCALAR_TYPES, type ScalarType } from "../../../ir/type.ts";
import type { Site } from "./machine.ts";
import type { Arguments } from "./native.ts";
import type { ClassType, Entity, Scope } from "./scope.ts";
import type { Value } from "./values.ts";

export interface NumberType {
  readonly kind: "number";
  readonly scalar: ScalarType;
}

export interface EnumType {
  readonly kind: "enum";

  readonly name: string;
  readonly isScoped: boolean;
  readonly underlying: ScalarType;
  readonly scope: Scope;
}

export interface HalideType {
  readonly kind: "halide";
  readonly class: HalideObject;
  /** Known only if the program spelt them. */
  readonly args?: readonly TemplateArgument[];
}

/** A class or class template of the standard library. */
export interface LibraryClass {
  readonly name: string;
  construct(type: LibraryType, args: Arguments): Value;
  /** Whether a value of another type converts implicitly. Braces do unless this says otherwise. */
  accepts?(type: LibraryType, value: Value, site: Site): boolean;
  /** What `type::name` means. */
  staticMember?(type: LibraryType, name: string, site: Site): Entity | undefined;
  /** The methods that a class of the program's inherits from this one. */
  readonly inherited?: readonly string[];
}

export interface LibraryType {
  readonly kind: "library";
  readonly class: LibraryClass;
  readonly args: readonly TemplateArgument[];
}

export interface PointerType {
  readonly kind: "pointer";
  readonly to: Type;
}

export interface ArrayType {
  readonly kind: "array";
  readonly element: Type;
  readonly length: number | undefined;
  /** Whether it was declared with `char`, rather than with `int8_t`. */
  readonly holdsText?: boolean;
}

interface SignatureType {
  readonly kind: "signature";
  readonly result: Type;
  readonly parameters: readonly Type[];
}

export type Type =
  /** `auto` stands for whatever type the value has. `generator` is the base of all Generators. */
  | { readonly kind: "auto" | "void" | "string" | "callable" | "braces" | "generator" }
  | { readonly kind: "reference"; readonly to: Type; readonly isRvalue: boolean }
  | NumberType
  | EnumType
  | ClassType
  | HalideType
  | LibraryType
  | PointerType
  | ArrayType
  | SignatureType;

/** A template argument that is a value. */
export interface Constant {
  readonly kind: "constant";
  readonly value: Value;
  readonly integer: number;
}

export type TemplateArgument = Type | Constant;

export const AUTO: Type = { kind: "auto" };
export const VOID: Type = { kind: "void" };
export const STRING: Type = { kind: "string" };
export const CALLABLE: Type = { kind: "callable" };

export const NUMBER_TYPES = Object.fromEntries(
  SCALAR_TYPES.map((scalar) => [scalar, { kind: "number", scalar }]),
) as Readonly<Record<ScalarType, NumberType>>;

export function pointerTo(to: Type): PointerType {
  return { kind: "pointer", to };
}

export function withoutReference(type: Type): Type {
  return type.kind === "reference" ? withoutReference(type.to) : type;
}

/** One of a library type's arguments. A missing one is deduced, as in `std::vector v{1, 2}`. */
export function typeArgument({ args }: LibraryType, index: number): Type {
  const argument = args[index];
  return argument === undefined || argument.kind === "constant" ? AUTO : argument;
}

const NUMBER_NAMES: Readonly<Record<ScalarType, string>> = {
  bool: "bool",
  i8: "char",
  u8: "uint8_t",
  i16: "int16_t",
  u16: "uint16_t",
  i32: "int",
  u32: "uint32_t",
  i64: "int64_t",
  u64: "uint64_t",
  f32: "float",
  f64: "double",
};

function spellType(
  type: TemplateArgument,
  site: Site,
  spell: (inner: TemplateArgument) => string,
): string {
  const list = (args: readonly TemplateArgument[]): string => args.map(spell).join(", ");
  const angled = (args: readonly TemplateArgument[]): string =>
    args.length ? `<${list(args)}>` : "";
  switch (type.kind) {
    case "auto":
    case "void":
      return type.kind;
    case "string":
      return "std::string";
    case "callable":
      return "a function";
    case "braces":
      return "a braced list";
    case "generator":
      return "Generator";
    case "number":
      return NUMBER_NAMES[type.scalar];
    case "enum":
    case "class":
      return type.name;
    case "halide":
      return site.machine.halide.toText(type.class);
    case "library":
      return type.class.name + angled(type.args);
    case "pointer":
      return `${spell(type.to)} *`;
    case "reference":
      return `${spell(type.to)} &`;
    case "array":
      return `${spell(type.element)}[${type.length ?? ""}]`;
    case "signature":
      return `${spell(type.result)}(${list(type.parameters)})`;
    case "constant":
      return String(type.integer);
    default:
      return unreachable(type);
  }
}

/** For messages. What lies more than a few levels deep is left out. */
export function describeType(type: TemplateArgument, site: Site, depth = 4): string {
  return depth === 0
    ? "..."
    : spellType(type, site, (inner) => describeType(inner, site, depth - 1));
}

/** Equal for two types exactly if they are the same. It stays short however deep the type is. */
export function typeKey(type: TemplateArgument, site: Site): string {
  const { keysByType, keysBySpelling } = site.machine;
  let key = keysByType.get(type);
  if (key === undefined) {
    site.machine.budget.step(site.span, 2 * OBJECT_STEPS);
    // Two of the program's own types may have one name.
    const isOwn = type.kind === "class" || type.kind === "enum";
    const spelling = isOwn ? type : spellType(type, site, (inner) => typeKey(inner, site));
    key = keysBySpelling.get(spelling) ?? `#${keysBySpelling.size}.`;
    keysBySpelling.set(spelling, key);
    keysByType.set(type, key);
  }
  return key;
}

export function isSameType(a: TemplateArgument, b: TemplateArgument, site: Site): boolean {
  return a === b || (a.kind === b.kind && typeKey(a, site) === typeKey(b, site));
}
