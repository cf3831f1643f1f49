// Keeps the site in the browser, so that it opens with no network. A new version is fetched in the
// background, and takes over when the user says so or has closed every tab.

import { registerSW } from "virtual:pwa-register";
import { IS_EMBEDDED } from "./embedding.ts";
import { storeReaches, useStore } from "./store.ts";

function register(): void {
  const update = registerSW({
    immediate: true,
    onNeedRefresh() {
      const text = "A new version of Offload Explorer is ready.";
      const action = { label: "Reload", run: () => void update() };
      useStore.setState({ notice: { kind: "news", text, action } });
    },
  });
}

/** Waits for the first verdict, which must not compete with fetching the whole site. */
export async function startOffline(): Promise<void> {
  if (!IS_EMBEDDED) {
    await storeReaches(({ outcome }) => outcome !== undefined);
    register();
  }
}
