import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { baseName, noteHref, stem } from "../paths";
import { useRoute } from "../route";
import { Listing } from "./Listing";
import type { Folder } from "./useListing";

function Branch({ folder, current }: { folder: Folder; current: string }) {
  const holdsCurrent = current.startsWith(`${folder.path}/`);
  const [open, setOpen] = useState(holdsCurrent);
  const [shownFor, setShownFor] = useState(current);
  if (shownFor !== current) {
    setShownFor(current);
    if (holdsCurrent) setOpen(true);
  }
  return (
    <>
      <button className="row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight />
        <bdi>{baseName(folder.path)}</bdi>
        <span className="count">{folder.noteCount.toLocaleString("en")}</span>
      </button>
      {open && <Tree folder={folder.path} />}
    </>
  );
}

function reveal(link: HTMLElement | null) {
  link?.scrollIntoView({ block: "nearest" });
}

/** The folder tree. A folder is read when it is opened. */
export function Tree({ folder = "" }: { folder?: string }) {
  const { view, path, kb } = useRoute();
  const current = ["n", "edit", "history"].includes(view) ? path : "";
  return (
    <Listing
      folder={folder}
      kb={kb}
      renderFolder={(entry) => <Branch folder={entry} current={current} />}
      renderNote={(note) => (
        <a
          className="row leaf"
          href={noteHref(note, kb)}
          title={baseName(note)}
          aria-current={note === current ? "page" : undefined}
          ref={note === current ? reveal : undefined}
        >
          <bdi>{stem(note)}</bdi>
        </a>
      )}
      empty={<p className="muted">No notes yet.</p>}
    />
  );
}
