// Starts the page. The compiler loads in its worker while the views load here. Then come the editors,
// and last the copy for offline use.

import { createRoot } from "react-dom/client";
import { defined } from "../ir/assert.ts";
import { loadEditors } from "./editor/loading.ts";
import { startEngine } from "./state/engine.ts";
import { startOffline } from "./state/offline.ts";
import { startSession } from "./state/sharing.ts";
import "./styles/base.css";
import "./styles/difference.css";
import "./styles/dock.css";
import "./styles/frame.css";
import "./styles/links.css";
import "./styles/panes.css";

startSession();
startEngine();

void import("./views/App.tsx").then(async ({ App }) => {
  createRoot(defined(document.getElementById("root") ?? undefined)).render(<App />);
  await loadEditors();
  await startOffline();
});
