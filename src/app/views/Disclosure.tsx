// A part that folds away. Whether it is open is a pick.

import type { ReactElement, ReactNode } from "react";
import { usePickAbout } from "../state/picks.ts";

interface Props {
  /** Tells it from every other. */
  readonly name: string;
  readonly className?: string;
  readonly startsOpen?: boolean;
  /** The first is its `summary`. */
  readonly children: ReactNode;
}

export function Disclosure({ name, className, startsOpen = false, children }: Props): ReactElement {
  const [isOpen = startsOpen, setOpen] = usePickAbout("isUnfolded", name);
  return (
    <details
      className={className}
      open={isOpen}
      onToggle={({ currentTarget: { open } }) => setOpen(open === startsOpen ? undefined : open)}
    >
      {children}
    </details>
  );
}
