// What every worker answers, whatever its role.

import type { Language } from "../src/frontend/frontend.ts";
import { frontendFor } from "./frontends.ts";

export const commonApi = {
  /** Shows that the worker is alive, and not stuck. */
  ping: (): boolean => true,

  async load(language: Language | undefined): Promise<void> {
    if (language) {
      await frontendFor(language);
    }
  },
};

export type CommonApi = typeof commonApi;
