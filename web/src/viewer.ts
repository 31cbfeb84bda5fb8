import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { hasCode, hub, queries } from "./hub";

/** The lists that make up an access. */
export interface Grant {
  subgraphs: string[];
  read: string[];
  write: string[];
  kbs: string[];
}

/** What someone may do. */
export interface Access extends Grant {
  all: boolean;
}

/** The selection that gives an `Access`. */
export const accessFields = "all subgraphs read write kbs";

/** The caller. */
export interface Viewer {
  id: string;
  class: string;
  name: string | null;
  access: Access;
}

const VIEWER = `query Viewer { viewer { id class name access { ${accessFields} } } }`;

/** Whether the hub shows this caller nothing until it signs in. */
export const isLockedOut = ({ class: kind, access }: Viewer) =>
  kind === "ANONYMOUS" && access.subgraphs.length + access.read.length === 0;

/** Whether the caller may write anywhere. The hub decides for each path. */
export const canWrite = ({ access }: Viewer) => access.all || access.write.length > 0;

async function askViewer(): Promise<Viewer> {
  const { viewer } = await hub.request<{ viewer: Viewer }>(VIEWER);
  const before = queries.getQueryData<Viewer>(["viewer"]);
  // Nothing that was read as someone else, or while it was public, may be shown again.
  if (before && (before.id !== viewer.id || isLockedOut(viewer))) {
    queries.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== "viewer" });
  }
  return viewer;
}

/** Asks who the caller is. */
export function useViewerQuery() {
  return useQuery({
    queryKey: ["viewer"],
    queryFn: askViewer,
    // The refusal of an ended session clears its cookie, so the next call is anonymous.
    retry: (failures, error) => failures === 0 && hasCode(error, "UNAUTHENTICATED"),
    retryDelay: 0,
    // Another tab may sign in or out.
    refetchOnWindowFocus: "always",
    refetchInterval: ({ state }) => (!state.data || isLockedOut(state.data) ? 3000 : false),
  });
}

export const ViewerContext = createContext<Viewer | null>(null);

/** The caller. */
export function useViewer(): Viewer {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error("useViewer needs a ViewerContext");
  return viewer;
}
