// The name, the gallery, the options, and the ways to take the work away.

import { CodeXml, Download, Link, LoaderCircle } from "lucide-react";
import type { ReactElement } from "react";
import { download } from "../state/engine.ts";
import { copyEmbedHtml, share } from "../state/sharing.ts";
import { useStore } from "../state/store.ts";
import { Gallery } from "./gallery/Gallery.tsx";
import { OptionsMenu } from "./OptionsMenu.tsx";
import { IconButton } from "./Pane.tsx";

export function TopBar(): ReactElement {
  const isDownloading = useStore((state) => state.isDownloading);
  return (
    <header className="top-bar">
      <img src="./icon.svg" alt="" width={22} height={22} />
      <h1>Offload Explorer</h1>
      <Gallery />
      <OptionsMenu />
      <p className="tagline">
        Halide in; plain host C and OpenCL kernels out, checked as you type.
      </p>
      <span className="spacer" />
      <IconButton icon={CodeXml} label="Embed in a course page" onClick={copyEmbedHtml} />
      <button type="button" title="Copy a link to this work" onClick={share}>
        <Link size={14} />
        <span className="wordy">Share</span>
      </button>
      <button
        type="button"
        className="primary"
        title="Save the C project as a zip"
        disabled={isDownloading}
        onClick={download}
      >
        {isDownloading ? <LoaderCircle size={14} className="spin" /> : <Download size={14} />}
        <span className="wordy">Download</span>
      </button>
    </header>
  );
}
