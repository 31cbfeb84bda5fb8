import { type ReactNode, useState } from "react";
import { Loaded } from "../ui/states";
import { type Folder, useListing } from "./useListing";

interface Props {
  folder: string;
  kb?: string;
  className?: string;
  renderFolder: (folder: Folder) => ReactNode;
  renderNote: (path: string) => ReactNode;
  empty: ReactNode;
}

const foldersAtATime = 200;

/** The folders and notes directly inside a folder. However many there are, only a few hundred are drawn at first. */
export function Listing({ folder, kb, className, renderFolder, renderNote, empty }: Props) {
  const listing = useListing(folder, kb);
  const [folderLimit, setFolderLimit] = useState(foldersAtATime);
  return (
    <Loaded query={listing}>
      {({ folders, notes }) =>
        folders.length + notes.length === 0 ? (
          empty
        ) : (
          <ul className={className}>
            {folders.slice(0, folderLimit).map((entry) => (
              <li key={entry.path}>{renderFolder(entry)}</li>
            ))}
            {folders.length > folderLimit && (
              <li>
                <button className="more" onClick={() => setFolderLimit(folderLimit + foldersAtATime)}>
                  Show more folders
                </button>
              </li>
            )}
            {notes.map((path) => (
              <li key={path}>{renderNote(path)}</li>
            ))}
            {listing.hasNextPage && (
              <li>
                <button className="more" onClick={() => void listing.fetchNextPage()}>
                  Show more notes
                </button>
              </li>
            )}
          </ul>
        )
      }
    </Loaded>
  );
}
