import type { Change } from "@notewire/client";
import type { Query } from "@tanstack/react-query";
import { queries } from "../hub";

const leastRestMs = 150;

const due = new Set<Query>();
let running = false;

/** Runs again the queries that these changes concern, or all of them. */
export function refresh(changes: Change[] | "all"): void {
  for (const query of queries.getQueryCache().getAll()) {
    const concerns = query.meta?.concerns;
    if (changes === "all" || (concerns && changes.some(concerns))) due.add(query);
  }
  if (!running) void drain();
}

// One round at a time, and a rest as long as the round, so that a large import costs the hub few queries.
async function drain(): Promise<void> {
  running = true;
  while (due.size) {
    const round = new Set(due);
    due.clear();
    const filter = { predicate: (query: Query) => round.has(query) };
    const started = performance.now();
    // An answer that is on its way may be from before the change.
    await queries.cancelQueries(filter);
    await queries.invalidateQueries(filter);
    const restMs = Math.min(Math.max(leastRestMs, performance.now() - started), 2000);
    await new Promise((resolve) => setTimeout(resolve, restMs));
  }
  running = false;
}
