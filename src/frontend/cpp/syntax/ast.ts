// The syntax tree that the evaluator runs. Declarations have one name each, and what cannot change
// a program's result (const, access, attributes, parentheses) is gone.

import type {
  AssignmentOperator,
  BinaryOperator,
  UnaryOperator,
} from "../../../halide/protocol.ts";
import type { Span } from "../../../ir/source.ts";
import type { ScalarType } from "../../../ir/type.ts";
import type { NumberLiteral } from "./literals.ts";

export type Operator = Exclude<BinaryOperator, "//" | "**">;

export interface NamePart {
  /** An operator's is `operator+`, a conversion's `operator`, and a destructor's `~`. */
  readonly text: string;
  readonly span: Span;
  readonly args?: readonly TemplateArgumentSyntax[];
}

export interface Name extends NamePart {
  /** What precedes the last `::`, outermost first. The global namespace has an empty text. */
  readonly qualifiers: readonly NamePart[];
}

/** `pattern...`, where `names` are all the names in the pattern. */
export interface Expansion<T> {
  readonly kind: "expansion";
  readonly pattern: T;
  readonly names: readonly string[];
  readonly span: Span;
}

/** A lone name reads as a type here, though it may turn out to be a constant. */
export type TypeOrExpression =
  | { readonly kind: "type"; readonly type: TypeSyntax }
  | { readonly kind: "expression"; readonly expression: Expression };

export type TemplateArgumentSyntax = TypeOrExpression | Expansion<TypeOrExpression>;

export type TypeSyntax =
  | { readonly kind: "auto" | "void" }
  | { readonly kind: "number"; readonly scalar: ScalarType }
  | { readonly kind: "named"; readonly name: Name }
  | { readonly kind: "decltype"; readonly expression: Expression }
  | { readonly kind: "pointer"; readonly to: TypeSyntax }
  | { readonly kind: "reference"; readonly to: TypeSyntax; readonly isRvalue: boolean }
  | { readonly kind: "array"; readonly element: TypeSyntax; readonly length?: Expression }
  | {
      readonly kind: "signature";
      readonly result: TypeSyntax;
      readonly parameters: readonly Parameter[];
      /** Whether `const` follows the parameters. */
      readonly isConst: boolean;
    };

export interface Parameter {
  readonly name?: string;
  readonly type: TypeSyntax;
  readonly fallback?: Expression;
  /** For a pack: all the names in its type. */
  readonly packNames?: readonly string[];
}

export interface TemplateParameter {
  readonly name?: string;
  /** Undefined if the parameter is itself a type. */
  readonly type?: TypeSyntax;
  readonly fallback?: TypeOrExpression;
  readonly isPack: boolean;
}

export type Argument = Expression | Expansion<Expression>;

/** `= value`, `(args)` or `{args}`. */
export type Initializer =
  | { readonly kind: "copy"; readonly value: Expression }
  | { readonly kind: "parentheses" | "braces"; readonly args: readonly Argument[] };

export interface Capture {
  readonly name: string;
  readonly isReference: boolean;
  readonly value?: Expression;
}

type ExpressionBody =
  | ({ readonly kind: "number" } & NumberLiteral)
  | { readonly kind: "string"; readonly value: string }
  | { readonly kind: "nullptr" | "this" }
  | { readonly kind: "name"; readonly name: Name }
  | {
      readonly kind: "unary";
      readonly operator: UnaryOperator | "*" | "&";
      readonly operand: Expression;
    }
  | {
      readonly kind: "step";
      readonly operator: "++" | "--";
      readonly isPrefix: boolean;
      readonly operand: Expression;
    }
  | {
      readonly kind: "binary";
      readonly operator: Operator | ",";
      readonly left: Expression;
      readonly right: Expression;
    }
  | {
      readonly kind: "assign";
      readonly operator: AssignmentOperator;
      readonly target: Expression;
      readonly value: Expression;
    }
  | {
      readonly kind: "conditional";
      readonly condition: Expression;
      readonly ifTrue: Expression;
      readonly ifFalse: Expression;
    }
  | { readonly kind: "call"; readonly callee: Expression; readonly args: readonly Argument[] }
  | { readonly kind: "index"; readonly object: Expression; readonly index: Expression }
  | {
      readonly kind: "member";
      readonly object: Expression;
      readonly name: Name;
      readonly isArrow: boolean;
    }
  | {
      readonly kind: "cast";
      readonly type: TypeSyntax;
      readonly operand: Expression;
      readonly isDynamic: boolean;
    }
  | {
      readonly kind: "construct" | "new";
      readonly type: TypeSyntax;
      readonly initializer?: Initializer;
    }
  | { readonly kind: "braces"; readonly items: readonly Argument[] }
  /** `.name = value`, in braces. */
  | { readonly kind: "designated"; readonly name: string; readonly value: Expression }
  | { readonly kind: "sizeof"; readonly operand: TypeOrExpression }
  | { readonly kind: "packSize"; readonly name: Name }
  | {
      readonly kind: "fold";
      readonly operator: Operator | ",";
      readonly isLeftFold: boolean;
      /** One side names a pack, and the other, if any, is the initial value. */
      readonly sides: readonly Expansion<Expression>[];
    }
  | {
      readonly kind: "lambda";
      readonly function: FunctionSyntax;
      readonly captures: readonly Capture[];
      readonly copiesByDefault: boolean;
      /** All the names in the body. */
      readonly names: readonly string[];
    };

export type Expression = ExpressionBody & { readonly span: Span };
export type ExpressionOf<K extends Expression["kind"]> = Expression & { readonly kind: K };

export interface FunctionSyntax {
  readonly kind: "function";
  readonly name: Name;
  /** Undefined for a constructor or destructor. */
  readonly result?: TypeSyntax;
  readonly parameters: readonly Parameter[];
  /** A constructor's, for its bases and fields. */
  readonly initializers: readonly { readonly name: Name; readonly initializer: Initializer }[];
  /** Undefined for a prototype. */
  readonly body?: Statement;
  /** Such as `virtual`, `explicit` and `friend`; also `default` and `delete`. */
  readonly specifiers: ReadonlySet<string>;
  /** True for a const method. */
  readonly isConst?: boolean;
  readonly span: Span;
}

export interface Handler {
  /** Undefined for `catch (...)`. */
  readonly parameter?: Parameter;
  readonly body: Statement;
}

type StatementBody =
  | { readonly kind: "block"; readonly body: readonly Statement[] }
  | { readonly kind: "expression"; readonly expression: Expression }
  | {
      readonly kind: "if";
      readonly condition: Expression;
      readonly ifTrue: Statement;
      readonly ifFalse?: Statement;
    }
  | {
      readonly kind: "loop";
      readonly condition?: Expression;
      readonly step?: Expression;
      readonly body: Statement;
      /** False for `do`. */
      readonly testsFirst: boolean;
    }
  | {
      readonly kind: "rangeFor";
      /** One name, or those of a structured binding. */
      readonly names: Name | readonly Name[];
      readonly type: TypeSyntax;
      readonly range: Expression;
      readonly body: Statement;
    }
  | {
      readonly kind: "switch";
      readonly value: Expression;
      /** Each has the index of its first statement. `default` has no value. */
      readonly cases: readonly { readonly value?: Expression; readonly start: number }[];
      readonly body: readonly Statement[];
    }
  | { readonly kind: "return" | "throw"; readonly value?: Expression }
  | { readonly kind: "break" | "continue" }
  | { readonly kind: "try"; readonly body: Statement; readonly handlers: readonly Handler[] }
  | {
      readonly kind: "variable";
      readonly name: Name;
      readonly type: TypeSyntax;
      readonly initializer?: Initializer;
      readonly isStatic: boolean;
    }
  | {
      readonly kind: "bindings";
      readonly names: readonly Name[];
      readonly type: TypeSyntax;
      readonly value: Expression;
    }
  | FunctionSyntax
  | {
      readonly kind: "class";
      readonly name: Name;
      readonly bases: readonly Name[];
      readonly isUnion: boolean;
      /** Undefined if the class is only declared. */
      readonly members?: readonly Statement[];
    }
  | {
      readonly kind: "enum";
      readonly name: Name;
      readonly isScoped: boolean;
      readonly underlying?: TypeSyntax;
      readonly members: readonly { readonly name: Name; readonly value?: Expression }[];
    }
  | { readonly kind: "alias"; readonly name: Name; readonly type: TypeSyntax }
  | {
      readonly kind: "template";
      readonly parameters: readonly TemplateParameter[];
      readonly declaration: Statement;
    }
  | {
      readonly kind: "namespace";
      readonly path: readonly string[];
      readonly isInline: boolean;
      readonly body: readonly Statement[];
    }
  /** `using a::b;` and `namespace b = a::c;`. */
  | { readonly kind: "using"; readonly as: string; readonly name: Name }
  | { readonly kind: "usingNamespace"; readonly name: Name }
  | {
      readonly kind: "staticAssert";
      readonly condition: Expression;
      readonly message?: Expression;
    };

export type Statement = StatementBody & { readonly span: Span };
export type StatementOf<K extends Statement["kind"]> = Statement & { readonly kind: K };
