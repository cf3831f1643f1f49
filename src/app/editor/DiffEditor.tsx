// Two versions of a text, to read.

import { type ReactElement, useLayoutEffect, useRef } from "react";
import type { Versions } from "./difference.ts";
import { useEditors } from "./loading.ts";

export function DiffEditor({ language, labels, original, modified }: Versions): ReactElement {
  const [originalLabel, modifiedLabel] = labels;
  const element = useRef<HTMLDivElement>(null);
  const editors = useEditors();
  useLayoutEffect(() => {
    const versions = {
      language,
      labels: [originalLabel, modifiedLabel] as const,
      original,
      modified,
    };
    return element.current ? editors?.showDifference(element.current, versions) : undefined;
  }, [editors, language, originalLabel, modifiedLabel, original, modified]);
  return <div className="code-editor" ref={element} />;
}
