// A passing message. All but a confirmation stay until they are dismissed.

import { X } from "lucide-react";
import { type ReactElement, useEffect } from "react";
import { useStore } from "../state/store.ts";
import { IconButton } from "./Pane.tsx";

const SHOWN_MS = 4000;

function dismiss(): void {
  useStore.setState({ notice: undefined });
}

export function Notice(): ReactElement | undefined {
  const notice = useStore((state) => state.notice);
  useEffect(() => {
    const timer = notice?.kind === "done" ? setTimeout(dismiss, SHOWN_MS) : undefined;
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    notice && (
      <div className="notice" role="alert" aria-label="Notice" data-kind={notice.kind}>
        <p>{notice.text}</p>
        {notice.action && (
          <button type="button" onClick={notice.action.run}>
            {notice.action.label}
          </button>
        )}
        <IconButton icon={X} label="Dismiss" onClick={dismiss} />
      </div>
    )
  );
}
