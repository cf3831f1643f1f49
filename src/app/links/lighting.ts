// What lights up in each pane for the thing that the user points at.

import type { Anchor, LineLink, LineLinks } from "../../driver/links.ts";
import type { Position } from "../../ir/source.ts";

export type Focus =
  | { readonly kind: "source"; readonly anchors: readonly Anchor[] }
  | { readonly kind: "line"; readonly link: LineLink }
  | { readonly kind: "func"; readonly name: string };

/** `strong` for a counterpart, and `soft` for the rest of the same stage. */
export type Glow = "strong" | "soft";

function subjectsOf(focus: Focus | undefined): readonly unknown[] {
  if (focus?.kind === "source") {
    return focus.anchors;
  }
  return [focus?.kind === "line" ? focus.link : focus?.name];
}

export function isSameFocus(a: Focus | undefined, b: Focus | undefined): boolean {
  const [left, right] = [subjectsOf(a), subjectsOf(b)];
  return left.length === right.length && left.every((subject, index) => subject === right[index]);
}

function isBefore(a: Position, b: Position): boolean {
  return a.line < b.line || (a.line === b.line && a.column < b.column);
}

/** The innermost anchor at a place. Between anchors, all that are on the line. */
export function anchorsAt(anchors: readonly Anchor[], file: string, place: Position): Anchor[] {
  const onLine = anchors.filter(
    (anchor) =>
      anchor.file === file && anchor.start.line <= place.line && place.line <= anchor.end.line,
  );
  const [innermost] = onLine
    .filter(({ start, end }) => !isBefore(place, start) && isBefore(place, end))
    .toSorted((a, b) => (isBefore(b.start, a.start) || isBefore(a.end, b.end) ? -1 : 1));
  return innermost ? [innermost] : onLine;
}

export function litAnchors(anchors: readonly Anchor[], focus: Focus): readonly Anchor[] {
  switch (focus.kind) {
    case "source":
      return focus.anchors;
    case "line":
      return focus.link.anchors;
    case "func":
      return anchors.filter(({ funcs }) => funcs.includes(focus.name));
  }
}

function leadsTo({ anchors: [own] }: LineLink, other: LineLink): boolean {
  return own !== undefined && other.anchors.includes(own);
}

function glowBeside(link: LineLink, pointed: LineLink): Glow | undefined {
  // One line of source may stand behind many Funcs.
  if (link.func !== pointed.func) {
    return undefined;
  }
  if (leadsTo(link, pointed) || leadsTo(pointed, link)) {
    return "strong";
  }
  return link.definition && link.definition === pointed.definition ? "soft" : undefined;
}

export function glowOf(link: LineLink, focus: Focus): Glow | undefined {
  switch (focus.kind) {
    case "source":
      if (link.anchors.some((anchor) => focus.anchors.includes(anchor))) {
        return "strong";
      }
      return focus.anchors.some((anchor) => anchor === link.definition) ? "soft" : undefined;
    case "line":
      return glowBeside(link, focus.link);
    case "func":
      return link.func === focus.name ? "strong" : undefined;
  }
}

/** Lines count from 1. A stage's own work comes before the checks of its buffer. */
export function linesWorthSeeing(links: LineLinks, focus: Focus): number[] {
  const ranks = links.map((link) => {
    const glow = link && glowOf(link, focus);
    if (!link || !glow) {
      return 0;
    }
    return link.func === undefined ? 1 : { soft: 2, strong: 3 }[glow];
  });
  const best = ranks.reduce((most, rank) => Math.max(most, rank), 1);
  return ranks.flatMap((rank, index) => (rank === best ? index + 1 : []));
}
