// The frame that the four panes share, and its small controls.

import { Copy, EyeOff, type LucideIcon, Maximize2, Minimize2, Save } from "lucide-react";
import type { KeyboardEvent, ReactElement, ReactNode } from "react";
import { flushSync } from "react-dom";
import type { SourceFile } from "../../ir/source.ts";
import { hidePane, type Layout, maximise, type PaneName, useLayout } from "../state/layout.ts";
import { saveFile } from "../state/save-file.ts";
import { complain, useStore } from "../state/store.ts";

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

/** The arrow keys, Home and End move the focus along a list of tabs. */
export function moveAmongTabs(event: KeyboardEvent<HTMLElement>): void {
  const tabs = [...event.currentTarget.querySelectorAll<HTMLElement>("[role=tab]")];
  const index = tabs.indexOf(event.target as HTMLElement);
  const wanted = new Map([
    ["ArrowLeft", index - 1],
    ["ArrowRight", (index + 1) % tabs.length],
    ["Home", 0],
    ["End", -1],
  ]).get(event.key);
  if (wanted !== undefined) {
    event.preventDefault();
    tabs.at(wanted)?.focus();
  }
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
    <div role="tablist" aria-label={label} onKeyDown={moveAmongTabs}>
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

export function MaximiseButton({ name }: { readonly name: Layout["maximised"] }): ReactElement {
  return useLayout((layout) => layout.maximised === name) ? (
    <IconButton icon={Minimize2} label="Restore" onClick={() => maximise(undefined)} />
  ) : (
    <IconButton icon={Maximize2} label="Maximise" onClick={() => maximise(name)} />
  );
}

async function copy({ name, text }: SourceFile): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    useStore.setState({ notice: { kind: "done", text: `Copied ${name}.` } });
  } catch {
    complain("This browser did not let the page copy. Select the text and copy it yourself.");
  }
}

/** The focus goes to the button that brings the pane back. */
function hide(name: PaneName): void {
  flushSync(() => hidePane(name));
  document.querySelector<HTMLElement>(`[aria-label="Show ${name}"]`)?.focus();
}

interface PaneProps {
  readonly title: PaneName;
  /** What it shows, to copy or save. */
  readonly file: SourceFile;
  /** What follows the title. */
  readonly tools?: ReactNode;
  /** Whether it shows the output of an earlier source. */
  readonly isStale?: boolean;
  readonly children: ReactNode;
}

export function Pane({ title, file, tools, isStale = false, children }: PaneProps): ReactElement {
  const maximised = useLayout((layout) => layout.maximised);
  const isMaximised = maximised === title;
  return (
    <section
      className="pane"
      aria-label={title}
      data-stale={isStale}
      data-maximised={isMaximised}
      inert={maximised !== undefined && !isMaximised}
    >
      <div className="pane-head">
        <h2>{title}</h2>
        {tools}
        <span className="spacer" />
        {isStale && (
          <span className="badge" title="From the last source that compiled">
            Stale
          </span>
        )}
        <div className="pane-actions">
          <IconButton icon={Copy} label="Copy the text" onClick={() => copy(file)} />
          <IconButton
            icon={Save}
            label="Save as a file"
            onClick={() => saveFile(file.name, file.text)}
          />
          <IconButton icon={EyeOff} label="Hide" onClick={() => hide(title)} />
          <MaximiseButton name={title} />
        </div>
      </div>
      {children}
    </section>
  );
}
