// A lesson's Markdown. It may come from a link, so HTML stays text and no image is loaded.

import type { ComponentProps, ReactElement } from "react";
import Markdown from "react-markdown";
import { openPanel } from "../../state/layout.ts";
import { PANELS } from "../dock/panels.ts";

function Link({ href, children }: ComponentProps<"a">): ReactElement {
  const panel = PANELS.find(({ title }) => href === `#panel/${encodeURI(title)}`);
  return panel ? (
    <button type="button" className="link" onClick={() => openPanel(panel.title)}>
      {children}
    </button>
  ) : (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

export function Prose({ text }: { readonly text: string }): ReactElement {
  return (
    <div className="prose">
      <Markdown disallowedElements={["img"]} components={{ a: Link }}>
        {text}
      </Markdown>
    </div>
  );
}
