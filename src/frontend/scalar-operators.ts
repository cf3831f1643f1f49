// The operators that mean the same in both host languages.

/** Undefined for any other operator. */
export function floatArithmetic(operator: string, a: number, b: number): number | undefined {
  switch (operator) {
    case "+":
      return a + b;
    case "-":
      return a - b;
    case "*":
      return a * b;
    case "/":
      return a / b;
    default:
      return undefined;
  }
}

/** Undefined if the operator is not a comparison. A number may equal a bigint. */
export function compareScalars<T>(operator: string, a: T, b: T): boolean | undefined {
  switch (operator) {
    case "<":
      return a < b;
    case "<=":
      return a <= b;
    case ">":
      return a > b;
    case ">=":
      return a >= b;
    case "==":
      return typeof a === typeof b ? a === b : a >= b && a <= b;
    case "!=":
      return !compareScalars("==", a, b);
    default:
      return undefined;
  }
}
