import { type Change, type ChangePage, HubError, type Status } from "@notewire/client";
import { useEffect, useEffectEvent, useSyncExternalStore } from "react";
import { hub, recheckViewer } from "../hub";
import { refresh } from "./refresh";
import { share } from "./share";

/** A change, with when this tab heard of it. */
export interface Heard extends Change {
  key: string;
  heardAt: string;
}

/** How a feed is doing, and what it has said lately. */
export interface FeedState {
  status: Status | "connecting";
  problem?: string;
  /** The newest first. */
  recent: Heard[];
}

type Message =
  { page: ChangePage; after?: string } | { status: FeedState["status"]; problem?: string; cursor?: string };

const mostRecent = 100;
const drawRestMs = 50;
const refusedRestMs = 10_000;
const idle: FeedState = { status: "connecting", recent: [] };

const states = new Map<string | undefined, FeedState>();
const events = new EventTarget();
let heardCount = 0;
let announcing: ReturnType<typeof setTimeout> | undefined;

// Drawing each page of a burst would keep the tab too busy to read the answers that it waits for.
function announce() {
  announcing ??= setTimeout(() => {
    announcing = undefined;
    events.dispatchEvent(new Event("state"));
  }, drawRestMs);
}

function remember(recent: Heard[], page: ChangePage): Heard[] {
  // What left the reader's view leaves the list too, but for the line that says so.
  const removed = new Set(page.changes.filter(({ event }) => event === "REMOVE").map(({ path }) => path));
  const kept = page.reset ? [] : recent.filter(({ path }) => !removed.has(path));
  const heardAt = new Date().toISOString();
  const added = page.changes.slice(-mostRecent).map((change) => ({ ...change, heardAt, key: String(heardCount++) }));
  return [...added.reverse(), ...kept].slice(0, mostRecent);
}

function open(viewerId: string, kb?: string): () => void {
  let state = idle;
  let cursor: string | undefined;

  const receive = (message: Message) => {
    if ("page" in message) {
      // A tab that was hidden has a gap if the one that leads now started from a later cursor.
      const page = { ...message.page, reset: message.page.reset || message.after !== cursor };
      cursor = page.nextCursor;
      events.dispatchEvent(new CustomEvent("changes", { detail: { kb, changes: page.changes } }));
      refresh(page.reset ? "all" : page.changes);
      if (!page.reset && !page.changes.length) return;
      state = { ...state, recent: remember(state.recent, page) };
    } else {
      cursor ??= message.cursor;
      // Queries may have failed in an outage, or have run before the stream began.
      if (message.status !== state.status && message.status !== "retrying") refresh("all");
      if (message.status === "retrying") void recheckViewer();
      state = { ...state, status: message.status, problem: message.problem };
    }
    states.set(kb, state);
    announce();
  };

  const lead = async (post: (message: Message) => void, signal: AbortSignal) => {
    const onStatus = (status: Status, error?: HubError) => post({ status, problem: error?.message });
    while (!signal.aborted) {
      try {
        for await (const page of hub.changes({ cursor, kb, signal, onStatus })) post({ page, after: cursor });
      } catch (error) {
        if (!(error instanceof HubError)) throw error;
        // A refusal may be lifted: an admin can grant again what was taken away.
        onStatus("retrying", error);
        refresh("all");
        await new Promise((resolve) => {
          setTimeout(resolve, refusedRestMs);
          signal.addEventListener("abort", resolve, { once: true });
        });
      }
    }
  };

  const greeting = (): Message => ({ status: state.status, problem: state.problem, cursor });
  const leave = share(JSON.stringify(["feed", viewerId, kb]), lead, receive, greeting);
  return () => {
    leave();
    states.delete(kb);
  };
}

/** Follows the feed of this hub or of a kb while it is mounted, which keeps every view fresh. */
export function Follow({ viewerId, kb }: { viewerId: string; kb?: string }): null {
  useEffect(() => open(viewerId, kb), [viewerId, kb]);
  return null;
}

function subscribe(listener: () => void) {
  events.addEventListener("state", listener);
  return () => events.removeEventListener("state", listener);
}

/** The state of a feed that is being followed. */
export const useFeed = (kb?: string) => useSyncExternalStore(subscribe, () => states.get(kb) ?? idle);

/** Calls `onMove` with the new path when the note at `path` moves. */
export function useMove(path: string, kb: string | undefined, onMove: (to: string) => void): void {
  const onChanges = useEffectEvent((event: Event) => {
    const { detail } = event as CustomEvent<{ kb?: string; changes: Change[] }>;
    if (detail.kb !== kb) return;
    const to = detail.changes.reduce((at, change) => (change.previousPath === at ? change.path : at), path);
    if (to !== path) onMove(to);
  });
  useEffect(() => {
    const listener = (event: Event) => onChanges(event);
    events.addEventListener("changes", listener);
    return () => events.removeEventListener("changes", listener);
  }, []);
}
