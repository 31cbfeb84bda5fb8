import type { Note } from "@notewire/client";
import { useInfiniteQuery } from "@tanstack/react-query";
import { anyChange, hub } from "../hub";
import { noteHref, parentOf } from "../paths";
import { PathText } from "../ui/PathText";
import { Loaded } from "../ui/states";

type Source = Pick<Note, "path" | "title">;

const BACKLINKS = `query Backlinks($path: String!, $kb: String, $first: Int!, $after: String) {
  note(path: $path, kb: $kb) { backlinks(first: $first, after: $after) { path title } }
}`;
const firstPart = 12;
const laterParts = 200;

async function readPart(path: string, kb: string | undefined, after: string | undefined, signal: AbortSignal) {
  const size = after ? laterParts : firstPart;
  // One more than is shown tells whether another part follows.
  const variables = { path, kb, first: size + 1, after };
  const { note } = await hub.request<{ note: { backlinks: Source[] } | null }>(BACKLINKS, variables, signal);
  const found = note?.backlinks ?? [];
  return { sources: found.slice(0, size), next: found.length > size ? found[size - 1]?.path : undefined };
}

/** The notes that link to one, a part at a time. Those that share a title also show their folder. */
export function Backlinks({ path, kb }: { path: string; kb?: string }) {
  const query = useInfiniteQuery({
    queryKey: ["backlinks", kb, path],
    queryFn: ({ pageParam, signal }) => readPart(path, kb, pageParam, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (part) => part.next,
    select: ({ pages }) => pages.flatMap((part) => part.sources),
    meta: { concerns: anyChange },
  });
  return (
    <section>
      <h2>Linked from</h2>
      <Loaded query={query}>
        {(sources) => {
          if (!sources.length) return <p className="muted">No note links here.</p>;
          const byTitle = Map.groupBy(sources, ({ title }) => title);
          return (
            <ul className="backlinks">
              {sources.map((from) => (
                <li key={from.path}>
                  <a href={noteHref(from.path, kb)} title={from.path}>
                    <bdi>{from.title}</bdi>
                  </a>
                  {byTitle.get(from.title)?.length !== 1 && (
                    <small>
                      {" "}
                      <PathText path={parentOf(from.path)} />
                    </small>
                  )}
                </li>
              ))}
              {query.hasNextPage && (
                <li>
                  <button className="more" onClick={() => void query.fetchNextPage()}>
                    Show more
                  </button>
                </li>
              )}
            </ul>
          );
        }}
      </Loaded>
    </section>
  );
}
