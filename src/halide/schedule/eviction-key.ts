// The argument of `memoize`. That directive is only a hint here, so a key holds nothing.

import { type ClassSpec, Instance } from "../object.ts";

class EvictionKeyObject extends Instance {
  readonly className = "EvictionKey";
}

export const EVICTION_KEY_CLASS: ClassSpec = {
  name: "EvictionKey",
  construct: () => new EvictionKeyObject(),
};
