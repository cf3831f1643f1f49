// The frame that the four panes share, and its small controls.

import { type LucideIcon, Maximize2, Minimize2 } from "lucide-react";
import { type ReactElement, type ReactNode, useState } from "react";

interface IconButtonProps {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly onClick: () => void;
}

export function IconButton({ icon: Icon, label, onClick }: IconButtonProps): ReactElement {
  return (
    <button type="button" className="icon" aria-label={label} title={label} onClick={onClick}>
      <Icon size={14} />
    </button>
  );
}

interface TabsProps<Name extends string> {
  readonly label: string;
  readonly names: readonly Name[];
  readonly selected: Name | undefined;
  readonly onSelect: (name: Name) => void;
}

export function Tabs<Name extends string>(props: TabsProps<Name>): ReactElement {
  const { label, names, selected, onSelect } = props;
  return (
    <div role="tablist" aria-label={label}>
      {names.map((name) => (
        <button
          key={name}
          type="button"
          role="tab"
          aria-selected={name === selected}
          onClick={() => onSelect(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

interface PaneProps {
  readonly title: string;
  /** What follows the title. */
  readonly tools?: ReactNode;
  /** Whether it shows the output of an earlier source. */
  readonly isStale?: boolean;
  readonly children: ReactNode;
}

export function Pane({ title, tools, isStale = false, children }: PaneProps): ReactElement {
  const [isMaximised, setMaximised] = useState(false);
  return (
    <section className="pane" aria-label={title} data-stale={isStale} data-maximised={isMaximised}>
      <div className="pane-head">
        <h2>{title}</h2>
        {tools}
        <span className="spacer" />
        {isStale && (
          <span className="badge" title="From the last source that compiled">
            Stale
          </span>
        )}
        <IconButton
          icon={isMaximised ? Minimize2 : Maximize2}
          label={isMaximised ? "Restore" : "Maximise"}
          onClick={() => setMaximised(!isMaximised)}
        />
      </div>
      {children}
    </section>
  );
}
