// The page: a bar of actions, the four panes, the dock and the verdict.

import type { ReactElement } from "react";
import { IS_EMBEDDED } from "../state/embedding.ts";
import { Dock } from "./dock/Dock.tsx";
import { EmbedBar } from "./EmbedBar.tsx";
import { Notice } from "./Notice.tsx";
import { Panes } from "./Panes.tsx";
import { TopBar } from "./TopBar.tsx";
import { VerdictBar } from "./VerdictBar.tsx";

export function App(): ReactElement {
  return (
    <>
      {IS_EMBEDDED ? <EmbedBar /> : <TopBar />}
      <main>
        <Panes />
        <Dock />
      </main>
      <VerdictBar />
      <Notice />
    </>
  );
}
