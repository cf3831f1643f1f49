// Shorthands for the tables in which the library lists its names.

import type { Site } from "../evaluate/machine.ts";
import { Native, type NativeBody } from "../evaluate/native.ts";
import type { Entity, Namespace } from "../evaluate/scope.ts";
import type { LibraryClass, LibraryType, TemplateArgument, Type } from "../evaluate/types.ts";
import type { Operand } from "../evaluate/values.ts";

/** The keys are the library's own names. A program's names are only ever looked up in a Map. */
export type Entries = Readonly<Record<string, Entity>>;

export function valueEntry(operand: Operand): Entity {
  return { kind: "value", operand };
}

export function typeEntry(type: Type): Entity {
  return { kind: "type", type };
}

export function templateEntry(
  instantiate: (args: readonly TemplateArgument[], site: Site) => Entity,
): Entity {
  return { kind: "template", instantiate };
}

export function libraryType(libraryClass: LibraryClass, ...args: TemplateArgument[]): LibraryType {
  return { kind: "library", class: libraryClass, args };
}

export function classEntry(libraryClass: LibraryClass): Entity {
  return templateEntry((args) => typeEntry(libraryType(libraryClass, ...args)));
}

export function mapEntries<T>(
  table: Readonly<Record<string, T>>,
  make: (item: T, name: string) => Entity,
): Entries {
  return Object.fromEntries(Object.entries(table).map(([name, item]) => [name, make(item, name)]));
}

export function functionEntries(
  bodies: Readonly<Record<string, NativeBody>>,
  isMath = false,
): Entries {
  return mapEntries(bodies, (body, name) => valueEntry(new Native(name, body, isMath)));
}

/** Earlier tables win. */
export function namespaceOver(...tables: readonly Entries[]): Namespace {
  const entries = new Map(tables.toReversed().flatMap((table) => Object.entries(table)));
  return { find: (name) => entries.get(name), names: () => entries.keys() };
}

/** For a class's `staticMember`. */
export function findIn(table: Entries, name: string): Entity | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}
