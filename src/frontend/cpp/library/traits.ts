// <type_traits>, <limits> and integer sequences.

import { wrap } from "../../../ir/arithmetic.ts";
import {
  bitsOf,
  findType,
  integerRange,
  isFloat,
  isSigned,
  type ScalarType,
  toUnsigned,
} from "../../../ir/type.ts";
import { derivesFrom } from "../evaluate/instances.ts";
import { fail, type Site } from "../evaluate/machine.ts";
import { constantOf } from "../evaluate/names.ts";
import { commonType, makeNumber, makeSize } from "../evaluate/numbers.ts";
import type { Entity } from "../evaluate/scope.ts";
import {
  isSameType,
  type LibraryClass,
  type LibraryType,
  NUMBER_TYPES,
  type TemplateArgument,
  type Type,
  typeArgument,
  VOID,
  withoutReference,
} from "../evaluate/types.ts";
import { Compound, load, type Value } from "../evaluate/values.ts";
import {
  classEntry,
  type Entries,
  findIn,
  functionEntries,
  libraryType,
  templateEntry,
  typeEntry,
  valueEntry,
} from "./entries.ts";

/** An object that only carries its type, and perhaps stands for a constant. */
class Tag extends Compound {
  constructor(
    readonly type: LibraryType,
    readonly value: Value,
  ) {
    super();
  }

  override decay(): Value {
    return this.value ?? this;
  }
}

function tagClass(name: string, members: (type: LibraryType, site: Site) => Entries): LibraryClass {
  return {
    name,
    construct(type, { site }) {
      const { value } = members(type, site);
      return new Tag(type, value?.kind === "value" ? load(value.operand) : undefined);
    },
    accepts: () => false,
    staticMember: (type, member, site) => findIn(members(type, site), member),
    inherited: [],
  };
}

const INTEGRAL_CONSTANT = tagClass("std::integral_constant", (type) => {
  const [, constant] = type.args;
  return {
    type: typeEntry(type),
    value: valueEntry(constant?.kind === "constant" ? constant.value : undefined),
  };
});

function boolConstant(value: boolean): Entity {
  return typeEntry(
    libraryType(INTEGRAL_CONSTANT, NUMBER_TYPES.bool, {
      kind: "constant",
      value,
      integer: Number(value),
    }),
  );
}

function typesIn(args: readonly TemplateArgument[]): [Type, Type] {
  const list = libraryType(INTEGRAL_CONSTANT, ...args);
  return [typeArgument(list, 0), typeArgument(list, 1)];
}

type Question = (a: Type, b: Type, site: Site) => boolean;

function ofNumber(test: (scalar: ScalarType) => boolean): Question {
  return (type) => type.kind === "number" && test(type.scalar);
}

const isBaseOf: Question = (base, type) =>
  base.kind === "class" && type.kind === "class" && derivesFrom(type, base);

const QUESTIONS: Readonly<Record<string, Question>> = {
  is_same: isSameType,
  is_base_of: isBaseOf,
  is_arithmetic: ofNumber(() => true),
  is_integral: ofNumber((scalar) => !isFloat(scalar)),
  is_floating_point: ofNumber(isFloat),
  is_signed: ofNumber((scalar) => isFloat(scalar) || isSigned(scalar)),
  is_unsigned: ofNumber((scalar) => !isFloat(scalar) && !isSigned(scalar)),
  is_void: ({ kind }) => kind === "void",
  is_enum: ({ kind }) => kind === "enum",
  is_pointer: ({ kind }) => kind === "pointer",
  is_array: ({ kind }) => kind === "array",
  is_class: ({ kind }) => ["class", "halide", "library", "string"].includes(kind),
};

/** Undefined means that the trait has no `type`. */
type Transformation = (args: readonly TemplateArgument[]) => TemplateArgument | undefined;

function holds(argument: TemplateArgument | undefined): boolean {
  return argument?.kind === "constant" && argument.integer !== 0;
}

function onNumber(change: (scalar: ScalarType) => ScalarType | undefined): Transformation {
  return ([type]) => {
    const scalar = type?.kind === "number" ? change(type.scalar) : undefined;
    return scalar && NUMBER_TYPES[scalar];
  };
}

const stripped: Transformation = (args) => withoutReference(typesIn(args)[0]);

const TRANSFORMATIONS: Readonly<Record<string, Transformation>> = {
  conditional: ([condition, ifTrue, ifFalse]) => (holds(condition) ? ifTrue : ifFalse),
  enable_if: ([condition, type = VOID]) => (holds(condition) ? type : undefined),
  decay: stripped,
  remove_reference: stripped,
  remove_cvref: stripped,
  remove_const: ([type]) => type,
  remove_cv: ([type]) => type,
  remove_pointer: ([type]) => (type?.kind === "pointer" ? type.to : type),
  make_unsigned: onNumber(toUnsigned),
  make_signed: onNumber((scalar) => findType("int", bitsOf(scalar))),
  underlying_type: ([type]) => (type?.kind === "enum" ? NUMBER_TYPES[type.underlying] : undefined),
  common_type: (args) =>
    args.reduce<TemplateArgument | undefined>(
      (a, b) =>
        a?.kind === "number" && b.kind === "number" && a !== b
          ? NUMBER_TYPES[commonType(a.scalar, b.scalar)]
          : a,
      args[0],
    ),
};

function questionEntries([name, question]: [string, Question]): [string, Entity][] {
  const answer = (args: readonly TemplateArgument[], site: Site): boolean =>
    question(...typesIn(args), site);
  return [
    [name, templateEntry((args, site) => boolConstant(answer(args, site)))],
    [`${name}_v`, templateEntry((args, site) => valueEntry(answer(args, site)))],
  ];
}

function transformationEntries([name, transform]: [string, Transformation]): [string, Entity][] {
  const members = (args: readonly TemplateArgument[]): Entries => {
    const type = transform(args);
    return type === undefined || type.kind === "constant" ? {} : { type: typeEntry(type) };
  };
  const alias = templateEntry(
    (args, site) =>
      members(args).type ??
      fail(site, "type-mismatch", `std::${name} has no type for these arguments.`),
  );
  return [
    [name, classEntry(tagClass(`std::${name}`, ({ args }) => members(args)))],
    [`${name}_t`, alias],
  ];
}

function limitsOf(scalar: ScalarType): Entries {
  const isSingle = scalar === "f32";
  const largest = isSingle ? (2 - 2 ** -23) * 2 ** 127 : Number.MAX_VALUE;
  const [lowest, highest] = isFloat(scalar) ? [-largest, largest] : integerRange(scalar);
  const giving = (value: number | bigint) => (): Value => makeNumber(scalar, wrap(scalar, value));
  const ifFloat = (value: number) => giving(isFloat(scalar) ? value : 0);
  return {
    ...functionEntries(
      {
        max: giving(highest),
        lowest: giving(lowest),
        min: giving(isFloat(scalar) ? 2 ** (isSingle ? -126 : -1022) : lowest),
        epsilon: ifFloat(isSingle ? 2 ** -23 : Number.EPSILON),
        infinity: ifFloat(Number.POSITIVE_INFINITY),
        quiet_NaN: ifFloat(Number.NaN),
      },
      true,
    ),
    is_integer: valueEntry(!isFloat(scalar)),
    is_signed: valueEntry(isFloat(scalar) || isSigned(scalar)),
    has_infinity: valueEntry(isFloat(scalar)),
    digits: valueEntry(
      isFloat(scalar) ? (isSingle ? 24 : 53) : bitsOf(scalar) - Number(isSigned(scalar)),
    ),
  };
}

const NUMERIC_LIMITS = tagClass("std::numeric_limits", (type) => {
  const number = typeArgument(type, 0);
  return number.kind === "number" ? limitsOf(number.scalar) : {};
});

const INDEX_SEQUENCE = tagClass("std::index_sequence", ({ args }) =>
  functionEntries({ size: () => makeSize(args.length) }),
);

function indexSequence(length: number, site: Site): Entity {
  site.machine.budget.allocate(site.span, length);
  const args = Array.from({ length }, (_, index) => constantOf(makeSize(index), site));
  return typeEntry({ kind: "library", class: INDEX_SEQUENCE, args });
}

export const TRAITS: Entries = {
  ...Object.fromEntries(Object.entries(QUESTIONS).flatMap(questionEntries)),
  ...Object.fromEntries(Object.entries(TRANSFORMATIONS).flatMap(transformationEntries)),
  integral_constant: classEntry(INTEGRAL_CONSTANT),
  bool_constant: templateEntry(([value]) => boolConstant(holds(value))),
  true_type: boolConstant(true),
  false_type: boolConstant(false),
  void_t: templateEntry(() => typeEntry(VOID)),
  numeric_limits: classEntry(NUMERIC_LIMITS),
  index_sequence: classEntry(INDEX_SEQUENCE),
  make_index_sequence: templateEntry(([length], site) =>
    indexSequence(length?.kind === "constant" ? length.integer : 0, site),
  ),
  index_sequence_for: templateEntry((args, site) => indexSequence(args.length, site)),
};
