// Schemas for what is never a reason to refuse a link: a value that does not fit reads as undefined.

import * as v from "valibot";

type Lenient<Schema extends v.GenericSchema> = v.OptionalSchema<
  v.SchemaWithFallback<v.OptionalSchema<Schema, undefined>, undefined>,
  undefined
>;

type LenientEntries<Entries extends Record<string, v.GenericSchema>> = {
  [Key in keyof Entries]: Lenient<Entries[Key]>;
};

export function lenient<Schema extends v.GenericSchema>(schema: Schema): Lenient<Schema> {
  return v.optional(v.fallback(v.optional(schema), undefined));
}

/** A bad field costs only itself. */
export function lenientObject<Entries extends Record<string, v.GenericSchema>>(
  entries: Entries,
): v.ObjectSchema<LenientEntries<Entries>, undefined> {
  const fields = Object.entries(entries).map(([key, schema]) => [key, lenient(schema)]);
  return v.object(Object.fromEntries(fields) as LenientEntries<Entries>);
}
