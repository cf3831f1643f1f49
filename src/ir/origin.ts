// Origins that point at more than one directive.

import type { Span } from "./source.ts";
import type { Origin } from "./stmt.ts";

export function withRelated(origin: Origin, spans: readonly (Span | undefined)[]): Origin {
  const related = [...(origin.related ?? []), ...spans.filter((span) => span !== undefined)];
  const { span, func, stage, variant } = origin;
  return related.length > 0 ? { span, func, stage, variant, related } : origin;
}

/** The first, with the directives of all the others. */
export function joinOrigins(first: Origin, ...others: readonly (Origin | undefined)[]): Origin {
  return withRelated(
    first,
    others.flatMap((other) => [other?.span, ...(other?.related ?? [])]),
  );
}

/** The same origin at another place in the source, if one is known. */
export function movedTo(origin: Origin, span = origin.span): Origin {
  const { func, stage, variant, related } = origin;
  return { span, func, stage, variant, related };
}
