import { FileText, Folder, FolderOpen, Plus, SquareKanban } from "lucide-react";
import { baseName, folderHref, href, noteHref, stem } from "../paths";
import { Page } from "../ui/Page";
import { Empty } from "../ui/states";
import { counted } from "../ui/Time";
import { canWrite, useViewer } from "../viewer";
import { Crumbs } from "./Crumbs";
import { Listing } from "./Listing";

/** What a folder holds. */
export function FolderView({ folder, kb }: { folder: string; kb?: string }) {
  const viewer = useViewer();
  const actions = !kb && (
    <>
      <a className="button" href={href("/board", { folder })}>
        <SquareKanban />
        Board
      </a>
      {canWrite(viewer) && (
        <a className="button" href={href("/new", { folder })}>
          <Plus />
          New note here
        </a>
      )}
    </>
  );
  return (
    <>
      <div className="toolbar">
        <Crumbs path={folder} kb={kb} />
      </div>
      <Page title={baseName(folder) || "All notes"} actions={actions}>
        <Listing
          folder={folder}
          kb={kb}
          className="entries"
          renderFolder={({ path, noteCount }) => (
            <a href={folderHref(path, kb)}>
              <Folder />
              <bdi>{baseName(path)}</bdi>
              <span className="count">{counted(noteCount, "note")}</span>
            </a>
          )}
          renderNote={(path) => (
            <a href={noteHref(path, kb)}>
              <FileText />
              <bdi>{stem(path)}</bdi>
            </a>
          )}
          empty={
            <Empty icon={FolderOpen} title="Nothing here">
              <p>This folder holds no note that you can read.</p>
            </Empty>
          }
        />
      </Page>
    </>
  );
}
