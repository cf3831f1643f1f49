// Origins that point at more than one directive.

import type { Span } from "./source.ts";
import type { Origin } from "./stmt.ts";

export function withRelated(origin: Origin, spans: readonly (Span | undefined)[]): Origin {
  const related = [...(origin.related ?? []), ...spans.filter((span) => span !== undefined)];
  return related.length > 0 ? { ...origin, related } : origin;
}

/** The first, with the directives of all the others. */
export function joinOrigins(first: Origin, ...others: readonly (Origin | undefined)[]): Origin {
  return withRelated(
    first,
    others.flatMap((other) => [other?.span, ...(other?.related ?? [])]),
  );
}
