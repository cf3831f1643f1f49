// Where every worker starts. Its name says which it is. Having one entry, they share their code, so
// the compiler is downloaded once.

import { expose } from "comlink";
import { defined } from "../src/ir/assert.ts";

const ROLES = {
  compile: () => import("./compile.ts"),
  validate: () => import("./validate.ts"),
};

export type Role = keyof typeof ROLES;

// One that this worker started by URL would have no policy, and Firefox needs `worker-src 'self'`.
Reflect.deleteProperty(self, "Worker");

const { api } = await ROLES[self.name as Role]();

// The page answers with the port that its calls are waiting in.
self.onmessage = ({ ports }: MessageEvent): void => expose(api, defined(ports[0]));
postMessage("ready");
