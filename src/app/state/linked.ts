// The links of each editor's text, from the latest output.

import { useMemo } from "react";
import type { LineLinks } from "../../driver/links.ts";
import { listingText } from "../../ir/listing.ts";
import type { Linked } from "../editor/linking.ts";
import { linksOfEdit, linksOfTranslation } from "../links/derived.ts";
import { useStore } from "./store.ts";

/** Undefined while the text is not the one that was compiled. */
export function useLinkedSource(file: string): Linked | undefined {
  const generated = useStore((state) =>
    state.isCompiling || state.isStale ? undefined : state.generated,
  );
  return useMemo(
    () => generated && { stages: generated.stages, anchors: generated.links.anchors, file },
    [generated, file],
  );
}

export function useLinkedLines(lines: LineLinks | undefined): Linked | undefined {
  const stages = useStore((state) => state.generated?.stages);
  return useMemo(() => stages && lines && { stages, lines }, [stages, lines]);
}

/** For the kernels as the pane shows them, edited or not. */
export function useKernelLinks(): LineLinks | undefined {
  const generated = useStore((state) => state.generated);
  const edited = useStore((state) => state.workspace.kernels);
  return useMemo(
    () =>
      generated && edited !== undefined
        ? linksOfEdit(generated.links.kernels, listingText(generated.kernels), edited)
        : generated?.links.kernels,
    [generated, edited],
  );
}

/** For the Kernels pane's editor, which shows either `kernels` or their translation. */
export function useLinkedKernels(kernels: string, showsWgsl: boolean): Linked | undefined {
  const links = useKernelLinks();
  const wgsl = useStore((state) => (showsWgsl ? state.wgsl : undefined));
  const translated = useMemo(
    () => links && wgsl && linksOfTranslation(links, kernels, wgsl),
    [links, kernels, wgsl],
  );
  return useLinkedLines(showsWgsl ? translated : links);
}
