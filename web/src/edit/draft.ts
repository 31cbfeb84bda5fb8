import { useEffect, useState } from "react";
import { useViewer } from "../viewer";

/** Text that is not saved yet, with the version that it started from. */
export interface Draft {
  text: string;
  base: { content: string; hash: string };
}

const storeRestMs = 300;
const keyPrefix = "draft ";

// Drafts outlive their view in memory, and a reload in sessionStorage.
const drafts = new Map(
  Object.entries<string>(sessionStorage)
    .filter(([key]) => key.startsWith(keyPrefix))
    .map(([key, stored]) => [key, JSON.parse(stored) as Draft]),
);

function store() {
  for (const [key, draft] of drafts) {
    try {
      sessionStorage.setItem(key, JSON.stringify(draft));
    } catch {
      // Too large to store. An older draft must not come back in its place.
      sessionStorage.removeItem(key);
    }
  }
}

addEventListener("beforeunload", (event) => {
  store();
  if (drafts.size) event.preventDefault();
});

/** This tab's unsaved text for a path. `current` reads it after a wait; `moveTo` takes it along to a new path. */
export function useDraft(path: string) {
  const { id } = useViewer();
  const keyOf = (at: string) => keyPrefix + JSON.stringify([id, at]);
  const [draft, setDraft] = useState(drafts.get(keyOf(path)));
  useEffect(() => {
    const timer = setTimeout(store, storeRestMs);
    return () => clearTimeout(timer);
  }, [draft]);

  const keep = (next: Draft | undefined) => {
    if (next) drafts.set(keyOf(path), next);
    else {
      drafts.delete(keyOf(path));
      sessionStorage.removeItem(keyOf(path));
    }
    setDraft(next);
  };
  const current = () => drafts.get(keyOf(path));
  const moveTo = (to: string) => {
    if (draft) drafts.set(keyOf(to), draft);
    keep(undefined);
  };
  return { draft, keep, current, moveTo };
}
