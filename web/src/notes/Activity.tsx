import type { Change, Note } from "@notewire/client";
import { useQuery } from "@tanstack/react-query";
import { ArrowRight, Minus, NotebookPen, Pencil, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { anyChange, hub } from "../hub";
import { useFeed } from "../live/feed";
import { kbNotes } from "../live/kbCopy";
import { noteHref, parentOf, stem } from "../paths";
import { Page } from "../ui/Page";
import { PathText } from "../ui/PathText";
import { Empty, Loaded } from "../ui/states";
import { Time } from "../ui/Time";
import { canWrite, useViewer } from "../viewer";

/** What a line needs of a change. */
export type Happening = Pick<Change, "event" | "path"> & Partial<Change>;

const seedSize = 50;
const NEWEST = `query Newest { notes(orderBy: NEWEST, first: ${seedSize}) { notes { path versionId updatedAt actor } } }`;

const looks = {
  CREATE: { Icon: Plus, verb: "Added" },
  UPDATE: { Icon: Pencil, verb: "Changed" },
  MOVE: { Icon: ArrowRight, verb: "Moved" },
  REMOVE: { Icon: Minus, verb: "Removed or unshared" },
};

/** The last change of the notes that changed last: what happened before this tab was listening. */
async function newest(kb: string | undefined, signal: AbortSignal): Promise<Happening[]> {
  if (kb)
    return (await kbNotes(kb))
      .map((change) => ({ change, time: Date.parse(change.at ?? "") }))
      .sort((a, b) => b.time - a.time)
      .slice(0, seedSize)
      .map(({ change }) => ({ ...change, event: "UPDATE", previousPath: null }));
  const { notes } = await hub.request<{ notes: { notes: Pick<Note, "path" | "versionId" | "updatedAt" | "actor">[] } }>(
    NEWEST,
    {},
    signal,
  );
  return notes.notes.map((note) => ({ ...note, event: "UPDATE", at: note.updatedAt }));
}

/** One change, as an item of a list with the class `changes`. */
export function ChangeLine({ change, kb, fresh }: { change: Happening; kb?: string; fresh?: boolean }) {
  const { event, path, previousPath, actor, at } = change;
  const { Icon, verb } = looks[event];
  const name = <bdi>{stem(path)}</bdi>;
  return (
    <li data-event={event} className={fresh ? "fresh" : undefined}>
      <Icon />
      <div>
        {event === "REMOVE" ? (
          <span className="name">{name}</span>
        ) : (
          <a className="name" href={noteHref(path, kb)}>
            {name}
          </a>
        )}
        <PathText className="folder" path={parentOf(path)} />
        <small>
          {verb}
          {previousPath && (
            <>
              {" "}
              from <PathText path={previousPath} />
            </>
          )}
          {actor && (
            <>
              {" "}
              by <bdi>{actor}</bdi>
            </>
          )}
        </small>
      </div>
      {at && <Time at={at} />}
    </li>
  );
}

/** Who changed what, the newest first. */
export function ActivityList({ kb, limit, empty }: { kb?: string; limit: number; empty?: ReactNode }) {
  const { recent } = useFeed(kb);
  const seed = useQuery({
    queryKey: ["newest", kb],
    queryFn: ({ signal }) => newest(kb, signal),
    meta: { concerns: anyChange },
  });
  const heard = new Set(recent.flatMap(({ path, previousPath }) => [path, previousPath]));
  return (
    <Loaded query={seed}>
      {(earlier) => {
        const lines = [
          ...recent.map((change) => (
            <ChangeLine
              key={change.key}
              change={{ ...change, at: change.at ?? change.heardAt }}
              kb={kb}
              fresh={change.key === recent[0]?.key}
            />
          )),
          ...earlier
            .filter(({ path }) => !heard.has(path))
            .map((change) => <ChangeLine key={`/${change.path}`} change={change} kb={kb} />),
        ];
        return lines.length ? <ol className="changes">{lines.slice(0, limit)}</ol> : empty;
      }}
    </Loaded>
  );
}

/** The first view. */
export function ActivityView({ kb }: { kb?: string }) {
  const viewer = useViewer();
  const empty =
    !kb && canWrite(viewer) ? (
      <Empty icon={NotebookPen} title="No notes yet">
        <p>Write one here, or bring in a folder of markdown files and watch them arrive:</p>
        <pre>notewire import ./my-notes</pre>
        <a className="button primary" href="/new">
          Write the first note
        </a>
      </Empty>
    ) : (
      <Empty icon={NotebookPen} title="Nothing is shared with you yet">
        <p>Notes appear here as soon as they are.</p>
      </Empty>
    );
  return (
    <Page title="Activity" lead={kb ? `Changes in ${kb}, as they happen.` : "Who changed what, as it happens."}>
      <ActivityList kb={kb} limit={100} empty={empty} />
    </Page>
  );
}
