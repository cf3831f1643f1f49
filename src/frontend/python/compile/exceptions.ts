// `raise`, `try` and `with`. Halide's errors can be caught as `hl.HalideError`; a limit or an
// unsupported construct cannot be caught at all.

import { isHalideError } from "../../../halide/protocol.ts";
import { defined, nth } from "../../../ir/assert.ts";
import { EXCEPTION_STEPS } from "../../../ir/budget.ts";
import { DiagnosticError } from "../../../ir/diagnostic.ts";
import { childIn, childOfType, type SyntaxNode } from "../../tree.ts";
import { derivesFrom } from "../library/builtins.ts";
import { getAttribute } from "../runtime/attributes.ts";
import { PyClass, PyInstance } from "../runtime/classes.ts";
import { PythonError, raise, wrongType } from "../runtime/errors.ts";
import { call } from "../runtime/functions.ts";
import { isTrue } from "../runtime/operators.ts";
import { toText } from "../runtime/text.ts";
import type { PyValue, Site } from "../runtime/values.ts";
import { compileExpression } from "./expressions.ts";
import type { Scope } from "./scope.ts";
import { type Evaluate, type Execute, field, type Jump, partsOf, type Source } from "./source.ts";
import { compileBlock } from "./statements.ts";
import { type Assign, compileTarget } from "./targets.ts";

/** The object that a handler sees. Anything that a program may not catch is thrown on. */
function caught(error: unknown, site: Site): PyInstance {
  const isHalides = error instanceof DiagnosticError && isHalideError(error.diagnostic);
  if (!isHalides && !(error instanceof PythonError)) {
    throw error;
  }
  site.runtime.budget.step(site.span, EXCEPTION_STEPS);
  const exception = error instanceof PythonError ? error.exception : "HalideError";
  if (exception instanceof PyInstance) {
    return exception;
  }
  const instance = new PyInstance(defined(site.runtime.types.get(exception)));
  instance.special("__init__", [(error as Error).message], site);
  return instance;
}

export function compileRaise(node: SyntaxNode, source: Source): Execute {
  const site = source.site(node);
  const [operand] = partsOf(node);
  const evaluate = operand === undefined ? undefined : compileExpression(operand, source);
  return (scope) => {
    if (evaluate === undefined) {
      throw (
        site.runtime.handling.at(-1) ??
        raise(site, "RuntimeError", "No exception is being handled.")
      );
    }
    const value = evaluate(scope);
    const exception = value instanceof PyClass ? call(value, [], site) : value;
    if (
      exception instanceof PyInstance &&
      derivesFrom(exception.class, site.runtime.types.get("BaseException") ?? null, site)
    ) {
      throw new PythonError(exception, toText(exception, site), site.span);
    }
    return wrongType(site, "An exception", exception);
  };
}

/** `value` or `value as target`. */
function compileAliased(node: SyntaxNode, source: Source): { value: Evaluate; assign?: Assign } {
  if (node.type !== "as_pattern") {
    return { value: compileExpression(node, source) };
  }
  return {
    value: compileExpression(nth(partsOf(node), 0), source),
    assign: compileTarget(field(node, "alias"), source),
  };
}

function compileClauseBody(clause: SyntaxNode | undefined, source: Source): Execute | undefined {
  return clause && compileBlock(defined(childOfType(clause, "block")), source);
}

function compileHandlers(
  node: SyntaxNode,
  source: Source,
): (scope: Scope, error: unknown) => Jump | undefined {
  const site = source.site(node);
  const handlers = node.children
    .filter((child) => child.type === "except_clause")
    .map((clause) => {
      const filter = childIn(clause, "value");
      return {
        filter: filter && compileAliased(filter, source),
        body: compileClauseBody(clause, source),
      };
    });
  return (scope, error) => {
    const exception = caught(error, site);
    const handler = handlers.find(
      ({ filter }) =>
        filter === undefined || derivesFrom(exception.class, filter.value(scope), site),
    );
    if (handler === undefined) {
      throw error;
    }
    handler.filter?.assign?.(scope, exception);
    site.runtime.handling.push(error);
    try {
      return handler.body?.(scope);
    } finally {
      site.runtime.handling.pop();
    }
  };
}

export function compileTry(node: SyntaxNode, source: Source): Execute {
  const site = source.site(node);
  const body = compileBlock(field(node, "body"), source);
  const handle = compileHandlers(node, source);
  const otherwise = compileClauseBody(childOfType(node, "else_clause"), source);
  const cleanUp = compileClauseBody(childOfType(node, "finally_clause"), source);
  const guarded: Execute = (scope) => {
    let jump: Jump | undefined;
    try {
      jump = body(scope);
    } catch (error) {
      return handle(scope, error);
    }
    return jump ?? otherwise?.(scope);
  };
  return (scope) => {
    let jump: Jump | undefined;
    try {
      jump = guarded(scope);
    } catch (error) {
      caught(error, site);
      const leaving = cleanUp?.(scope);
      if (leaving === undefined) {
        throw error;
      }
      return leaving;
    }
    return cleanUp?.(scope) ?? jump;
  };
}

function managed(body: Execute, item: SyntaxNode, source: Source): Execute {
  const site = source.site(item);
  const { value, assign } = compileAliased(field(item, "value"), source);
  return (scope) => {
    const manager = value(scope);
    const leave = (...args: PyValue[]): PyValue =>
      call(getAttribute(manager, "__exit__", site), args, site);
    const entered = call(getAttribute(manager, "__enter__", site), [], site);
    assign?.(scope, entered);
    let jump: Jump | undefined;
    try {
      jump = body(scope);
    } catch (error) {
      const exception = caught(error, site);
      if (isTrue(leave(exception.class, exception, null), site)) {
        return undefined;
      }
      throw error;
    }
    leave(null, null, null);
    return jump;
  };
}

export function compileWith(node: SyntaxNode, source: Source): Execute {
  const items = partsOf(defined(childOfType(node, "with_clause")));
  return items.reduceRight(
    (body, item) => managed(body, item, source),
    compileBlock(field(node, "body"), source),
  );
}
