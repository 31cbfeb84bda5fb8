import type { Change } from "@notewire/client";
import { type ReactNode, useState } from "react";
import { ChangeLine } from "../notes/Activity";
import { sentence } from "../ui/states";
import { counted, Time } from "../ui/Time";

/** The changes of one window of a watch. */
export interface Fire {
  id: string;
  at: string;
  watchName: string;
  owner: string;
  kb: string | null;
  status: string;
  reason: string | null;
  nextAttemptAt: string | null;
  changes: Pick<Change, "event" | "path" | "previousPath" | "actor">[];
  truncated: boolean;
  reset: boolean;
}

/** The selection that gives a `Fire`. */
export const fireFields =
  "id at watchName owner kb status reason nextAttemptAt changes { event path previousPath actor } truncated reset";

const fewChanges = 5;

/** A fire, under a heading of the caller's choice. */
export function FireCard({ fire, children }: { fire: Fire; children: ReactNode }) {
  const [whole, setWhole] = useState(false);
  const { changes } = fire;
  return (
    <li className="fire">
      <header>
        {children}
        <small>
          {fire.truncated && "More than "}
          {counted(changes.length, "change")}
          {fire.kb && ` in ${fire.kb}`}
        </small>
        <span className="count">
          <Time at={fire.at} />
        </span>
      </header>
      {fire.reason && <p className="muted">{sentence(fire.reason)}</p>}
      {fire.nextAttemptAt && (
        <p className="muted">
          Next attempt: <Time at={fire.nextAttemptAt} />
        </p>
      )}
      {fire.reset && <p className="muted">The feed was reset in this window, so changes may be missing.</p>}
      <ol className="changes">
        {changes.slice(0, whole ? undefined : fewChanges).map((change, index) => (
          <ChangeLine key={index} change={change} kb={fire.kb ?? undefined} />
        ))}
      </ol>
      {!whole && changes.length > fewChanges && (
        <button className="more" onClick={() => setWhole(true)}>
          Show {changes.length - fewChanges} more
        </button>
      )}
    </li>
  );
}
