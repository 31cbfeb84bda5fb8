import { useEffect, useState } from "react";
import { useViewer } from "../viewer";

/** Text that is not saved yet, with the version that it started from. */
export interface Draft {
  text: string;
  base: { content: string; hash: string };
}

const storeRestMs = 300;

// Drafts outlive their view in memory, and a reload in sessionStorage.
const drafts = new Map<string, Draft>();

function load(key: string): Draft | undefined {
  const stored = sessionStorage.getItem(key);
  return drafts.get(key) ?? (stored ? (JSON.parse(stored) as Draft) : undefined);
}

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
  const keyOf = (at: string) => JSON.stringify(["draft", id, at]);
  const [draft, setDraft] = useState(() => load(keyOf(path)));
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
  const current = () => load(keyOf(path));
  const moveTo = (to: string) => {
    if (draft) drafts.set(keyOf(to), draft);
    keep(undefined);
  };
  return { draft, keep, current, moveTo };
}
