// What the user points at, in any pane or panel. The pointer outranks the cursor.

import { useEffect } from "react";
import { create } from "zustand";
import type { LineLink } from "../../driver/links.ts";
import type { Focus } from "../links/lighting.ts";
import { useStore } from "./store.ts";

interface Pointing {
  readonly hovered?: Focus;
  readonly cursor?: Focus;
  /** What every editor but `from` is to scroll to. Each request is a new object. */
  readonly followed?: { readonly focus: Focus; readonly from?: unknown };
}

export const useFocus = create<Pointing>(() => ({}));

export function hover(hovered: Focus | undefined): void {
  useFocus.setState({ hovered });
}

export function follow(focus: Focus, from?: unknown): void {
  useFocus.setState({ followed: { focus, from } });
}

/** The handlers for a button that stands for something in the panes. */
export function pointingAt(focus: Focus | undefined): Record<string, () => void> {
  return {
    onMouseEnter: () => hover(focus),
    onMouseLeave: () => hover(undefined),
    onFocus: () => useFocus.setState({ cursor: focus }),
    onBlur: () => useFocus.setState({ cursor: undefined }),
    onClick: () => focus && follow(focus),
  };
}

/** Has the panes show a line, as a debugger would, unless the user is at work in one of them. */
export function useFollowedLine(link: LineLink | undefined): void {
  useEffect(() => {
    if (!link || document.activeElement?.closest(".monaco-editor")) {
      return undefined;
    }
    const focus: Focus = { kind: "line", link };
    useFocus.setState({ cursor: focus, followed: { focus } });
    return () => useFocus.setState(({ cursor }) => (cursor === focus ? { cursor: undefined } : {}));
  }, [link]);
}

// A focus holds the anchors of one compilation.
useStore.subscribe((state, before) => {
  if (state.generated !== before.generated) {
    useFocus.setState({}, true);
  }
});
