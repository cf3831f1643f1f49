// The tables of a workspace that set things by name: GeneratorParams, Params and sizes.

type Table<Value> = Readonly<Record<string, Value>> | undefined;

export function filterByName<Value>(
  table: Table<Value>,
  isKept: (name: string) => boolean,
): Table<Value> {
  return table && Object.fromEntries(Object.entries(table).filter(([name]) => isKept(name)));
}
