// What stands between the pictures and what the user asked for.

import { TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";

export function Objections({ texts }: { readonly texts: readonly string[] }): ReactElement[] {
  return [...new Set(texts)].map((text) => (
    <p key={text} role="alert" className="objection">
      <TriangleAlert size={14} />
      {text}
    </p>
  ));
}
