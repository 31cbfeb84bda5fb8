import { EyeOff, FileQuestion, FolderInput } from "lucide-react";
import { hub } from "../hub";
import { folderHref, href, noteHref, parentOf, typedPath } from "../paths";
import { navigate, useRoute } from "../route";
import { DialogButton } from "../ui/Dialog";
import { Field, textOf } from "../ui/form";
import { Title } from "../ui/Page";
import { PathText } from "../ui/PathText";
import { Empty } from "../ui/states";
import { canWrite, useViewer } from "../viewer";
import { Crumbs } from "./Crumbs";

function Actions({ path, hash }: { path: string; hash: string }) {
  const move = async (form: FormData) => {
    const typed = textOf(form, "to");
    if (typed === path) return;
    const to = typedPath(typed);
    await hub.updateNotes([{ move: { path, to } }]);
    navigate(noteHref(to), "replace");
  };
  const hide = async () => {
    await hub.updateNotes([{ hide: { path, expectedHash: hash } }]);
    navigate(folderHref(parentOf(path)));
  };
  return (
    <>
      <DialogButton label="Move" icon={FolderInput} look="quiet" title="Move or rename" confirm="Move" action={move}>
        <Field label="New path" name="to" required defaultValue={path} hint="The note keeps its history." />
      </DialogButton>
      <DialogButton label="Hide" icon={EyeOff} look="quiet" title="Hide this note?" confirm="Hide" danger action={hide}>
        <p>
          <PathText path={path} /> goes away for every reader. Its history is kept, and comes back when a note is
          written at this path.
        </p>
      </DialogButton>
    </>
  );
}

/** The bar above each of a note's views. With the note's `hash`, it offers to move and hide it. */
export function NoteToolbar({ hash }: { hash?: string }) {
  const { view, path, kb } = useRoute();
  const writer = canWrite(useViewer());
  const tab = (to: "n" | "edit" | "history", label: string) => (
    <a href={noteHref(path, kb, to)} aria-current={view === to ? "page" : undefined}>
      {label}
    </a>
  );
  return (
    <div className="toolbar">
      <Crumbs path={path} kb={kb} />
      {kb ? (
        <span className="chip">Read-only</span>
      ) : (
        <div className="actions">
          {writer && hash && <Actions path={path} hash={hash} />}
          <nav className="segments" aria-label="Views of this note">
            {tab("n", "Read")}
            {writer && tab("edit", "Edit")}
            {tab("history", "History")}
          </nav>
        </div>
      )}
    </div>
  );
}

/** Stands for a note that does not exist or may not be read; the hub does not say which. */
export function NoNote() {
  const { path, kb } = useRoute();
  const viewer = useViewer();
  return (
    <Empty icon={FileQuestion} title="No note here">
      <Title text="No note here" />
      <p>
        <PathText path={path} /> does not exist, or is not shared with you.
        {viewer.class === "ANONYMOUS" && " Signing in may show it."}
      </p>
      <div className="actions">
        <a className="button" href={href("/", { kb })}>
          See recent activity
        </a>
        {!kb && canWrite(viewer) && (
          <a className="button primary" href={href("/new", { path })}>
            Create it
          </a>
        )}
      </div>
    </Empty>
  );
}
