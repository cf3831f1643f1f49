// Recognises code that only works out numbers, such as a schedule's tile sizes. It goes by the text,
// since a branch that did not run was never traced. In doubt, it takes the code to have an effect.

/** What is followed by a parenthesis, and yet has no effect. */
const HARMLESS_CALL =
  /\b(?:(?:\w+(?:\(\))?(?:\.|->|::))*(?:natural_vector_size(?:<\w+>)?|min|max|U?Int|Float)|if|for|while)\s*\(/g;

const EFFECTS = [
  // A call, an element, a member, a stream or a string.
  /[\w>\])]\s*[([]|\.\D|->|<<|>>|["']/,
  // A write to something other than a plain variable.
  /(?:^|[;{])\s*\*|&\s*\w+\s*=|[)\]]\s*=[^=]/,
  /\b(?:return|break|continue|goto|throw|raise|assert|del|import|yield)\b/,
];

const ASSIGNED =
  /\b[a-z_]\w*(?=(?:\s*[,:]\s*\w+)*\s*(?:[-+*/%|&^:]*=(?!=)|\+\+|--))|(?<=(?:\+\+|--)\s*)\w+/gi;

const NUMBER_BINDING =
  /^(?:(?:const|constexpr|static|int|auto)\s+)*\w+\s*=.*(?:\b\d|natural_vector_size)/s;

/** The variables that the code sets, or undefined if it may do more than that. */
export function variablesSetBy(code: string): string[] | undefined {
  const rest = code.replace(HARMLESS_CALL, ", (");
  return EFFECTS.some((effect) => effect.test(rest)) ? undefined : (code.match(ASSIGNED) ?? []);
}

/** Whether the statement gives one variable a number, and does nothing else. */
export function bindsNumber(code: string): boolean {
  return NUMBER_BINDING.test(code) && variablesSetBy(code)?.length === 1;
}
