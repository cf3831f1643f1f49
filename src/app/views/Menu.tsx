// A button that opens a popover below itself.

import { ChevronDown } from "lucide-react";
import { type ReactElement, type ReactNode, type ToggleEvent, useId, useRef } from "react";

interface Props {
  readonly label: ReactNode;
  readonly children: ReactNode;
}

export function Menu({ label, children }: Props): ReactElement {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const place = ({ currentTarget }: ToggleEvent<HTMLDivElement>): void => {
    const left = button.current?.getBoundingClientRect().left;
    currentTarget.style.setProperty("--left", `${left}px`);
  };
  return (
    <>
      <button ref={button} type="button" popoverTarget={id}>
        {label}
        <ChevronDown size={14} />
      </button>
      <div id={id} popover="auto" className="menu" onBeforeToggle={place}>
        {children}
      </div>
    </>
  );
}
