import { folderHref, parentOf } from "../paths";

/** Links to the folders above a path. */
export function Crumbs({ path, kb }: { path: string; kb?: string }) {
  const names = parentOf(path).split("/").filter(Boolean);
  return (
    <nav className="crumbs" aria-label="Breadcrumb">
      <a href={folderHref("", kb)}>{kb ?? "Notes"}</a>
      {names.map((name, index) => (
        <a key={index} href={folderHref(names.slice(0, index + 1).join("/"), kb)}>
          <bdi>{name}</bdi>
        </a>
      ))}
    </nav>
  );
}
