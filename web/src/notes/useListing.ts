import { useInfiniteQuery } from "@tanstack/react-query";
import { type Concerns, hub } from "../hub";
import { kbNotes } from "../live/kbCopy";
import { globIn, parentOf, prefixOf } from "../paths";

/** A folder with the number of notes in it, at any depth. */
export interface Folder {
  path: string;
  noteCount: number;
}

interface Part {
  folders: Folder[];
  notes: string[];
  next?: string;
}

const partSize = 200;

const LISTING = `query Listing($folder: String!, $glob: String!, $after: String, $withFolders: Boolean!) {
  folders(parent: $folder) @include(if: $withFolders) { path noteCount }
  notes(filter: { includePatterns: [$glob] }, first: ${partSize}, after: $after) { notes { path } endCursor hasMore }
}`;

async function localPart(folder: string, after: string | undefined, signal: AbortSignal): Promise<Part> {
  const { folders = [], notes } = await hub.request<{
    folders?: Folder[];
    notes: { notes: { path: string }[]; endCursor: string; hasMore: boolean };
  }>(LISTING, { folder, glob: globIn(folder, "*"), after, withFolders: !after }, signal);
  return { folders, notes: notes.notes.map(({ path }) => path), next: notes.hasMore ? notes.endCursor : undefined };
}

async function kbPart(kb: string, folder: string, after = "0"): Promise<Part> {
  const prefix = prefixOf(folder);
  const counts = new Map<string, number>();
  const notes: string[] = [];
  for (const { path } of await kbNotes(kb)) {
    if (!path.startsWith(prefix)) continue;
    const end = path.indexOf("/", prefix.length);
    if (end < 0) notes.push(path);
    else counts.set(path.slice(0, end), (counts.get(path.slice(0, end)) ?? 0) + 1);
  }
  const start = Number(after);
  return {
    folders: start ? [] : [...counts].map(([path, noteCount]) => ({ path, noteCount })),
    notes: notes.sort().slice(start, start + partSize),
    next: start + partSize < notes.length ? String(start + partSize) : undefined,
  };
}

const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** What is directly inside a folder, a part at a time. */
export function useListing(folder: string, kb?: string) {
  const inside = (path: string | null) => path !== null && `${parentOf(path)}/`.startsWith(prefixOf(folder));
  const concerns: Concerns = (change) =>
    change.event !== "UPDATE" && (inside(change.path) || inside(change.previousPath));
  return useInfiniteQuery({
    queryKey: ["listing", kb, folder],
    queryFn: ({ pageParam, signal }) => (kb ? kbPart(kb, folder, pageParam) : localPart(folder, pageParam, signal)),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (part) => part.next,
    select: ({ pages }) => ({
      folders: pages.flatMap((part) => part.folders).sort((a, b) => byName(a.path, b.path)),
      // Each part is sorted by itself, so that more notes appear below those already shown.
      notes: pages.flatMap((part) => part.notes.toSorted(byName)),
    }),
    meta: { concerns },
  });
}
