import { Component, type ReactNode } from "react";
import { Problem } from "../ui/states";

/** Keeps the rest of the app usable when a view fails, as when its code cannot be fetched. */
export class Boundary extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError = () => ({ failed: true });

  override render() {
    if (!this.state.failed) return this.props.children;
    return (
      <Problem error={new Error("This view could not be shown. The hub may be unreachable, or may have been upgraded")}>
        <button onClick={() => location.reload()}>Reload</button>
      </Problem>
    );
  }
}
