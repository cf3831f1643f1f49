// The examples and the user's saved work, in a dialog.

import { GraduationCap, LayoutGrid, X } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { EXAMPLES, type Example } from "../../examples/examples.ts";
import { openPanel } from "../../state/layout.ts";
import { open } from "../../state/session.ts";
import { IconButton } from "../Pane.tsx";
import { SavedWork } from "./SavedWork.tsx";
import "./gallery.css";

const LANGUAGE_NAMES = { cpp: "C++", python: "Python" };

/** Each choice submits the dialog's form, which closes it and gives the focus back. */
function ExampleCard({ title, about, workspace }: Example): ReactElement {
  return (
    <li>
      <button type="submit" onClick={() => open({ workspace })}>
        <strong>{title}</strong>
        <small>{LANGUAGE_NAMES[workspace.language]}</small>
        <span>{about}</span>
      </button>
    </li>
  );
}

function GalleryDialog({ onClose }: { readonly onClose: () => void }): ReactElement {
  const [dialog, setDialog] = useState<HTMLDialogElement | null>(null);
  useEffect(() => dialog?.showModal(), [dialog]);
  return (
    <dialog
      ref={setDialog}
      className="gallery"
      aria-label="Gallery"
      closedby="any"
      onClose={onClose}
    >
      <form method="dialog">
        <div className="gallery-head">
          <h2>Examples</h2>
          <span className="spacer" />
          <button type="submit" className="quiet" onClick={() => openPanel("Lessons")}>
            <GraduationCap size={14} />
            New to this? Take the lessons
          </button>
          <IconButton icon={X} label="Close the gallery" onClick={() => dialog?.close()} />
        </div>
        <ul className="examples" aria-label="Examples">
          {EXAMPLES.map((example) => (
            <ExampleCard key={example.name} {...example} />
          ))}
        </ul>
        <SavedWork />
      </form>
    </dialog>
  );
}

export function Gallery(): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <LayoutGrid size={14} />
        <span className="wordy">Examples</span>
      </button>
      {isOpen && <GalleryDialog onClose={() => setOpen(false)} />}
    </>
  );
}
