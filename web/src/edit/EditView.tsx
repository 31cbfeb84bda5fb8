import type { Note } from "@notewire/client";
import { TriangleAlert } from "lucide-react";
import { useDeferredValue, useMemo } from "react";
import { hasCode, hub, queries, useAction, useLive } from "../hub";
import { useMove } from "../live/feed";
import { NoNote, NoteToolbar } from "../notes/NoteToolbar";
import { noteHref, stem } from "../paths";
import { navigate } from "../route";
import { DialogButton } from "../ui/Dialog";
import { Page } from "../ui/Page";
import { Loaded, Problem } from "../ui/states";
import { useViewer } from "../viewer";
import { Diff, Source } from "./Diff";
import { type Draft, useDraft } from "./draft";
import { Editor } from "./Editor";
import { SaveForm } from "./SaveForm";
import { combine } from "./text";

type Saved = Pick<Note, "content" | "hash" | "actor">;

const SOURCE = `query Source($path: String!) { note(path: $path) { content hash actor } }`;
const absent: Saved = { content: "", hash: "", actor: null };

interface ConflictProps {
  draft: Draft;
  saved: Saved;
  onCombine: (text: string) => void;
  onReplace: () => void;
  onCopy: () => void;
}

function Conflict({ draft, saved, onCombine, onReplace, onCopy }: ConflictProps) {
  const mine = useDeferredValue(draft.text);
  const gone = saved === absent;
  const combined = useMemo(
    () => (gone ? undefined : combine(draft.base.content, mine, saved.content)),
    [gone, draft.base.content, mine, saved.content],
  );
  return (
    <div className="notice warning" role="alert">
      <TriangleAlert />
      {gone ? (
        <p>This note was hidden, moved or unshared while you were editing. Your text is still here.</p>
      ) : (
        <p>
          <b>
            <bdi>{saved.actor ?? "Someone"}</bdi> changed this note while you were editing.
          </b>{" "}
          Both texts are below. If you replace theirs, it stays in the history.
        </p>
      )}
      <div className="actions">
        {combined !== undefined && (
          <button type="button" className="primary" disabled={mine !== draft.text} onClick={() => onCombine(combined)}>
            Combine both
          </button>
        )}
        <button type="button" onClick={onCopy}>
          Save mine as a copy
        </button>
        <button type="button" onClick={onReplace}>
          {gone ? "Save it here again" : "Replace theirs"}
        </button>
      </div>
    </div>
  );
}

function Editing({
  path,
  saved,
  draft,
  keep,
  current,
  moveTo,
}: { path: string; saved: Saved } & ReturnType<typeof useDraft>) {
  const { name } = useViewer();
  useMove(path, undefined, (to) => {
    moveTo(to);
    navigate(noteHref(to, undefined, "edit"), "replace");
  });

  const save = useAction(async ({ text, expectedHash }: { text: string; expectedHash: string }) => {
    const { changes } = await hub.updateNotes([{ upsert: { path, content: text, expectedHash } }]);
    const base = { content: text, hash: changes[0]?.hash ?? expectedHash, actor: name };
    queries.setQueryData([SOURCE, { path }], { note: base });
    // What was typed during the call carries on from the version just saved.
    const typed = current()?.text ?? text;
    keep(typed === text ? undefined : { text: typed, base });
  });
  const saveOver = (expectedHash: string) =>
    draft && !save.isPending && save.mutate({ text: draft.text, expectedHash });
  const copy = useAction(async (content: string) => {
    const stamp = new Date().toISOString().slice(0, 19).replace("T", " ").replaceAll(":", ".");
    const to = path.replace(/(\.md)?$/i, ` (copy ${stamp}).md`);
    await hub.updateNotes([{ upsert: { path: to, content, expectedHash: "" } }]);
    keep(undefined);
    navigate(noteHref(to));
  });

  if (!draft && saved === absent) return <NoNote />;
  const dirty = draft !== undefined && (draft.text !== saved.content || saved === absent);
  const conflict = dirty && draft.base.hash !== saved.hash && !save.isPending;
  const type = (text: string) => {
    const asSaved = text === saved.content && saved !== absent && !save.isPending;
    keep(asSaved ? undefined : { text, base: dirty ? draft.base : saved });
  };
  const actions = (
    <>
      <span className="muted" role="status">
        {save.isPending ? "Saving…" : dirty ? "Unsaved changes" : "Saved"}
      </span>
      <button className="primary" title="Ctrl+S or ⌘S" disabled={!dirty || conflict || save.isPending}>
        Save
      </button>
    </>
  );
  return (
    <>
      <NoteToolbar />
      <SaveForm onSave={() => dirty && !conflict && saveOver(draft.base.hash)}>
        <Page title={stem(path)} actions={actions} wide={conflict}>
          <Problem error={hasCode(save.error, "CONFLICT") ? copy.error : (copy.error ?? save.error)} />
          {conflict && (
            <Conflict
              draft={draft}
              saved={saved}
              onCombine={(text) => keep({ text, base: saved })}
              onReplace={() => saveOver(saved.hash)}
              onCopy={() => copy.mutate(draft.text)}
            />
          )}
          <div className="sides">
            <section>
              {conflict && <h2>Your text</h2>}
              <Editor text={draft?.text ?? saved.content} onChange={type} autoFocus />
            </section>
            {conflict && saved !== absent && (
              <section>
                <h2>What they changed</h2>
                <Diff before={draft.base.content} after={saved.content} />
                <h2>Their text</h2>
                <Source text={saved.content} label="Their text" />
              </section>
            )}
          </div>
        </Page>
      </SaveForm>
      {dirty && (
        <div className={conflict ? "page wide foot" : "page foot"}>
          <DialogButton
            label="Discard my changes"
            look="quiet"
            title="Discard your changes?"
            confirm="Discard"
            danger
            action={() => keep(undefined)}
          >
            <p>What you typed since the last save will be lost.</p>
          </DialogButton>
        </div>
      )}
    </>
  );
}

/** The editor. It follows the saved note until something is typed, and never saves over a change unseen. */
export function EditView({ path }: { path: string }) {
  const query = useLive<{ note: Saved | null }>(
    SOURCE,
    { path },
    (change) => change.path === path || change.previousPath === path,
  );
  const drafting = useDraft(path);
  return <Loaded query={query}>{({ note }) => <Editing path={path} saved={note ?? absent} {...drafting} />}</Loaded>;
}
