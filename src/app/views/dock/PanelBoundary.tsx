// Keeps a panel that fails, or whose code does not load, from taking the page down with it.

import { Component, type PropsWithChildren, type ReactNode } from "react";

interface Caught {
  readonly failure?: string;
}

export class PanelBoundary extends Component<PropsWithChildren, Caught> {
  override state: Caught = {};

  static getDerivedStateFromError(error: unknown): Caught {
    return { failure: String(error) };
  }

  override render(): ReactNode {
    const { failure } = this.state;
    return failure === undefined ? (
      this.props.children
    ) : (
      <p className="empty">This panel failed. Your work is saved, so try a reload. {failure}</p>
    );
  }
}
