/** The last part of a path. */
export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** The folder that holds a path, or "" for the top. */
export const parentOf = (path: string) => path.slice(0, Math.max(path.lastIndexOf("/"), 0));

/** A note's file name without its .md. */
export const stem = (path: string) => baseName(path).replace(/(?<=.)\.md$/i, "");

/** What every path inside a folder starts with. */
export const prefixOf = (folder: string) => (folder ? `${folder}/` : "");

/** The glob that matches `rest` inside a folder, whatever characters the folder's name has. */
export const globIn = (folder: string, rest: "*" | "**") => prefixOf(folder).replace(/[*?[\]{}\\]/g, "\\$&") + rest;

/** Turns what a person typed into a note's path. */
export function typedPath(typed: string): string {
  const path = typed.trim().normalize("NFC").replace(/^\/+/, "");
  return /\.md$/i.test(path) ? path : `${path}.md`;
}

/** An address in the app, with those parameters that have a value. */
export function href(route: string, params: Record<string, string | undefined> = {}): string {
  const query = new URLSearchParams(Object.entries(params).filter((entry): entry is [string, string] => !!entry[1]));
  return query.size ? `${route}?${query.toString()}` : route;
}

const encodePath = (path: string) => path.split("/").map(encodeURIComponent).join("/");

/** The address of one of a note's views. */
export const noteHref = (path: string, kb?: string, view: "n" | "edit" | "history" = "n") =>
  href(`/${view}/${encodePath(path)}`, { kb });

/** The address of a folder's listing. */
export const folderHref = (folder: string, kb?: string) => noteHref(prefixOf(folder), kb);

/** Decodes part of an address. A stray % that someone typed stays as it is. */
export function decode(text: string): string {
  try {
    return decodeURIComponent(text).normalize("NFC");
  } catch {
    return text;
  }
}
