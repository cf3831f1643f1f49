// Turns users' names into identifiers. A name is kept unless it is illegal, reserved, or already
// visible: nothing is ever shadowed, but sibling scopes may use the same name.

import { isLibraryName, isReserved } from "./reserved.ts";

const LONGEST_NAME = 60;
const PLAIN_NAME = /^[A-Za-z](?:_?[A-Za-z0-9])*$/;

/** Legal in form, though perhaps reserved. */
export function legalName(name: string): string {
  if (name.length <= LONGEST_NAME && PLAIN_NAME.test(name)) {
    return name;
  }
  const letters = name
    .replaceAll("ß", "ss")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[^A-Za-z0-9]+/g, "_")
    .slice(0, LONGEST_NAME);
  // Leading underscores belong to the compiler. A trailing one stays only if the user wrote it.
  const trimmed = letters.replace(name.endsWith("_") ? /^_/ : /^_|_$/g, "");
  return /^[A-Za-z]/.test(trimmed) ? trimmed : `v${trimmed}`;
}

export class Namer {
  /** Each identifier, with the name of its owner, or "" if it has none. */
  readonly #taken = new Map<string, string>();
  readonly #outer: Namer | undefined;

  constructor(outer?: Namer) {
    this.#outer = outer;
  }

  /** Keeps identifiers that generated code spells out. */
  reserve(...identifiers: readonly string[]): void {
    for (const identifier of identifiers) {
      this.#taken.set(identifier, "");
    }
  }

  #ownerOf(identifier: string): string | undefined {
    const outer = this.#outer;
    return this.#taken.get(identifier) ?? (outer ? outer.#ownerOf(identifier) : undefined);
  }

  isFree(identifier: string): boolean {
    return this.#ownerOf(identifier) === undefined;
  }

  #first(
    name: string,
    owner: string | undefined,
    isBarred: (name: string) => boolean,
    avoided?: ReadonlySet<string>,
  ): string {
    const isUsable = (candidate: string): boolean =>
      this.isFree(candidate) && !isBarred(candidate) && !avoided?.has(candidate);
    const base = legalName(name);
    if (isUsable(base)) {
      this.#taken.set(base, owner ?? "");
      return base;
    }
    const prefix = owner === undefined ? undefined : legalName(owner);
    const candidates: string[] = [];
    if (
      prefix !== undefined &&
      this.#ownerOf(base) !== owner &&
      !`${base}_`.startsWith(`${prefix}_`)
    ) {
      candidates.push(legalName(`${prefix}_${base}`));
    }
    // No suffix can take a name out of a reserved family such as `cl_`.
    const stem = isBarred(`${base}_2`) ? `v_${base}` : base.replace(/_$/, "");
    if (this.isFree(base)) {
      candidates.push(stem, `${stem}_`);
    }
    let identifier = candidates.find(isUsable);
    for (let number = 2; identifier === undefined; number++) {
      identifier = [`${stem}_${number}`].find(isUsable);
    }
    this.#taken.set(identifier, owner ?? "");
    return identifier;
  }

  /** If another owner has the name, this `owner`'s goes in front, before a number is tried. */
  declare(name: string, owner?: string, avoided?: ReadonlySet<string>): string {
    return this.#first(name, owner, isReserved, avoided);
  }

  /** For file scope, where the C library's names are taken too. */
  declareGlobal(name: string, owner?: string): string {
    return this.#first(
      name,
      owner,
      (candidate) => isReserved(candidate) || isLibraryName(candidate),
    );
  }

  /** Names that are legal as they stand are served first, so that no other name displaces them. */
  declareAll<T>(items: readonly T[], nameOf: (item: T) => string): Map<T, string> {
    const isLegal = (item: T): boolean =>
      legalName(nameOf(item)) === nameOf(item) &&
      !isReserved(nameOf(item)) &&
      this.isFree(nameOf(item));
    const ordered = [...new Set([...items.filter(isLegal), ...items])];
    return new Map(ordered.map((item) => [item, this.declare(nameOf(item))]));
  }
}
