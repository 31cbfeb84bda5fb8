import type { Change } from "@notewire/client";
import type { Query } from "@tanstack/react-query";
import { queries } from "../hub";

const leastRestMs = 150;
const mostRestMs = 5000;

const due = new Set<Query>();
const running = new Set<Query>();

/** Runs again the queries that these changes concern, or all of them. */
export function refresh(changes: Change[] | "all"): void {
  for (const query of queries.getQueryCache().getAll()) {
    const concerns = query.meta?.concerns;
    if (changes !== "all" && !(concerns && changes.some(concerns))) continue;
    due.add(query);
    if (!running.has(query)) void rerun(query);
  }
}

// A query rests three times as long as it ran, so that a large import costs the hub few and a slow one delays no other.
async function rerun(query: Query): Promise<void> {
  const filter = { queryKey: query.queryKey, exact: true };
  running.add(query);
  while (due.delete(query)) {
    const started = performance.now();
    // An answer that is on its way may be from before the change.
    await queries.cancelQueries(filter);
    await queries.invalidateQueries(filter);
    const restMs = Math.min(Math.max(leastRestMs, 3 * (performance.now() - started)), mostRestMs);
    await new Promise((resolve) => setTimeout(resolve, restMs));
  }
  running.delete(query);
}
