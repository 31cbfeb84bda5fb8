import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { RotateCcw } from "lucide-react";
import { useState } from "react";
import { hub, useAction } from "../hub";
import { useMove } from "../live/feed";
import { NoNote, NoteToolbar } from "../notes/NoteToolbar";
import { noteHref } from "../paths";
import { navigate } from "../route";
import { Page } from "../ui/Page";
import { PathText } from "../ui/PathText";
import { Loaded, Problem } from "../ui/states";
import { Time } from "../ui/Time";
import { canWrite, useViewer } from "../viewer";
import { Diff, Source } from "./Diff";

interface Version {
  id: string;
  path: string;
  content: string;
  at: string;
  actor: string | null;
}

interface History {
  title: string;
  hash: string;
  versions: Version[];
}

const HISTORY = `query History($path: String!, $first: Int!) {
  note(path: $path) { title hash versions(first: $first) { id path content at actor } }
}`;
const versionsAtATime = 20;

function Comparison({
  path,
  note,
  version,
  before,
}: {
  path: string;
  note: History;
  version: Version;
  before?: Version;
}) {
  const writer = canWrite(useViewer());
  const restore = useAction(async () => {
    await hub.updateNotes([{ upsert: { path, content: version.content, expectedHash: note.hash } }]);
    navigate(noteHref(path, undefined, "history"));
  });
  return (
    <section>
      <div className="section-head">
        <h2>{before ? "What this version changed" : "The earliest version"}</h2>
        {writer && version.content !== note.versions[0]?.content && (
          <button disabled={restore.isPending} onClick={() => restore.mutate()}>
            <RotateCcw />
            Restore this version
          </button>
        )}
      </div>
      <Problem error={restore.error} />
      {before && before.path !== version.path && (
        <p>
          Moved from <PathText path={before.path} /> to <PathText path={version.path} />.
        </p>
      )}
      {before && <Diff before={before.content} after={version.content} />}
      <details open={!before}>
        <summary>Whole text</summary>
        <Source text={version.content} label="The text of this version" />
      </details>
    </section>
  );
}

/** A note's versions, what each one changed, and the way back to it. */
export function HistoryView({ path, versionId }: { path: string; versionId: string | null }) {
  const [shown, setShown] = useState(versionsAtATime);
  const query = useQuery({
    queryKey: ["history", path, shown],
    // One more than is listed, to compare the last one with.
    queryFn: ({ signal }) => hub.request<{ note: History | null }>(HISTORY, { path, first: shown + 1 }, signal),
    placeholderData: keepPreviousData,
    meta: { concerns: (change) => change.path === path || change.previousPath === path },
  });
  useMove(path, undefined, (to) => navigate(noteHref(to, undefined, "history"), "replace"));
  return (
    <Loaded query={query}>
      {({ note }) => {
        if (!note) return <NoNote />;
        const listed = note.versions.slice(0, shown);
        const index = versionId ? listed.findIndex(({ id }) => id === versionId) : 0;
        const version = listed[index];
        return (
          <>
            <NoteToolbar />
            <Page title={note.title} wide>
              <div className="history">
                <nav aria-label="Versions">
                  {listed.map(({ id, at, actor }, place) => (
                    <a
                      key={id}
                      href={`?version=${encodeURIComponent(id)}`}
                      aria-current={place === index ? "true" : undefined}
                    >
                      <Time at={at} />
                      <small>
                        {actor && <bdi>{actor}</bdi>}
                        {place === 0 && <span className="chip accent">current</span>}
                      </small>
                    </a>
                  ))}
                  {note.versions.length > shown && (
                    <button className="more" onClick={() => setShown(shown * 2)}>
                      Show older
                    </button>
                  )}
                </nav>
                {version ? (
                  <Comparison
                    key={version.id}
                    path={path}
                    note={note}
                    version={version}
                    before={note.versions[index + 1]}
                  />
                ) : (
                  <p className="muted">That version is not among those listed.</p>
                )}
              </div>
            </Page>
          </>
        );
      }}
    </Loaded>
  );
}
