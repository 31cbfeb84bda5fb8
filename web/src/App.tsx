import { Compass } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { AdminView } from "./admin/AdminView";
import { BoardView } from "./board/BoardView";
import { EditView } from "./edit/EditView";
import { HistoryView } from "./edit/HistoryView";
import { NewView } from "./edit/NewView";
import { Follow } from "./live/feed";
import { ActivityView } from "./notes/Activity";
import { FolderView } from "./notes/FolderView";
import { NoteView } from "./notes/NoteView";
import { SearchView } from "./notes/SearchView";
import { type Route, useRoute } from "./route";
import { Boundary } from "./shell/Boundary";
import { Brand, Header } from "./shell/Header";
import { Sidebar } from "./shell/Sidebar";
import { FailedLink, SignIn } from "./shell/SignIn";
import { Title } from "./ui/Page";
import { Empty, Loaded } from "./ui/states";
import { isLockedOut, useViewerQuery, type Viewer, ViewerContext } from "./viewer";
import { InboxView } from "./watches/Inbox";
import { WatchesView } from "./watches/WatchesView";

// web.go has the same list of addresses.
function View({ route: { view, path, params, kb } }: { route: Route }) {
  switch (view) {
    case "":
      return <ActivityView kb={kb} />;
    case "n":
      return !path || path.endsWith("/") ? (
        <FolderView folder={path.slice(0, -1)} kb={kb} />
      ) : (
        <NoteView path={path} kb={kb} />
      );
    case "edit":
      return <EditView path={path} />;
    case "history":
      return <HistoryView path={path} versionId={params.get("version")} />;
    case "new":
      return <NewView params={params} />;
    case "search":
      return <SearchView typed={params.get("q")?.trim() ?? ""} kb={kb} />;
    case "board":
      return <BoardView params={params} />;
    case "inbox":
      return <InboxView />;
    case "watches":
      return <WatchesView id={params.get("id")} />;
    case "admin":
      return <AdminView path={path} />;
    case "account":
      return <SignIn />;
    default:
      return (
        <Empty icon={Compass} title="No such page">
          <Title text="No such page" />
          <a className="button" href="/">
            See recent activity
          </a>
        </Empty>
      );
  }
}

function Shell({ viewer, route }: { viewer: Viewer; route: Route }) {
  // On a phone the menu is open for one address, so that going anywhere closes it.
  const [menuAt, setMenuAt] = useState<Route>();
  const menuOpen = menuAt === route;
  const place = JSON.stringify([route.view, route.path, route.kb]);
  const main = useRef<HTMLElement>(null);
  const firstPlace = useRef(place);
  useEffect(() => {
    // The link that led here may be gone, and focus with it.
    if (place !== firstPlace.current && document.activeElement === document.body)
      main.current?.focus({ preventScroll: true });
  }, [place]);
  return (
    <ViewerContext value={viewer}>
      <Follow viewerId={viewer.id} />
      {route.kb && <Follow viewerId={viewer.id} kb={route.kb} />}
      <div className={menuOpen ? "shell menu-open" : "shell"}>
        <Header menuOpen={menuOpen} onMenu={() => setMenuAt(menuOpen ? undefined : route)} />
        <Sidebar />
        <main id="content" ref={main} tabIndex={-1}>
          {route.params.get("signin") === "failed" && viewer.class === "ANONYMOUS" && <FailedLink />}
          <Boundary key={place}>
            <View route={route} />
          </Boundary>
        </main>
      </div>
    </ViewerContext>
  );
}

/** The whole app. */
export function App() {
  const route = useRoute();
  const query = useViewerQuery();
  return (
    <Loaded query={query}>
      {(viewer) =>
        isLockedOut(viewer) ? (
          <main className="door">
            <h1>
              <Brand />
            </h1>
            {route.params.get("signin") === "failed" && <FailedLink />}
            <SignIn />
          </main>
        ) : (
          <Shell key={viewer.id} viewer={viewer} route={route} />
        )
      }
    </Loaded>
  );
}
