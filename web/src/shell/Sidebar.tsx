import {
  Activity,
  BellRing,
  Braces,
  Inbox,
  LogIn,
  LogOut,
  type LucideIcon,
  Plus,
  Settings,
  SquareKanban,
} from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "../hub";
import { useKbs } from "../kbs";
import { Tree } from "../notes/Tree";
import { folderHref, href } from "../paths";
import { navigate, useRoute } from "../route";
import { Problem } from "../ui/states";
import { canWrite, useViewer } from "../viewer";
import { UnreadCount } from "../watches/Inbox";

function Place({ to, icon: Icon, children }: { to: string; icon: LucideIcon; children: ReactNode }) {
  const { view } = useRoute();
  return (
    <a className="row" href={to} aria-current={to.split("?")[0] === `/${view}` ? "page" : undefined}>
      <Icon />
      {children}
    </a>
  );
}

function KbSwitcher() {
  const { kb } = useRoute();
  const names = new Set([...(useKbs().data?.kbs.map(({ name }) => name) ?? []), ...(kb ? [kb] : [])]);
  if (!names.size) return null;
  return (
    <select
      aria-label="Knowledge base"
      value={kb ?? ""}
      onChange={(event) => navigate(href("/", { kb: event.target.value }))}
    >
      <option value="">This hub</option>
      {[...names].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}

function Account() {
  const { name } = useViewer();
  const signOut = useAction(async () => {
    const response = await fetch("/signout", { method: "POST" });
    if (!response.ok) throw new Error(`Signing out failed (HTTP ${response.status}); try again`);
    navigate("/");
  });
  return (
    <>
      <button className="row" onClick={() => signOut.mutate()}>
        <LogOut />
        Sign out<bdi className="count">{name}</bdi>
      </button>
      <Problem error={signOut.error} />
    </>
  );
}

/** The ways to everything: views, the folder tree and the account. */
export function Sidebar() {
  const viewer = useViewer();
  const { kb } = useRoute();
  const signedIn = viewer.class !== "ANONYMOUS";
  return (
    <nav className="sidebar" id="sidebar" aria-label="Main">
      <div>
        {(viewer.access.all || viewer.access.kbs.length > 0) && <KbSwitcher />}
        <Place to={href("/", { kb })} icon={Activity}>
          Activity
        </Place>
        {!kb && (
          <Place to="/board" icon={SquareKanban}>
            Board
          </Place>
        )}
        {signedIn && (
          <>
            <Place to="/inbox" icon={Inbox}>
              Inbox
              <UnreadCount />
            </Place>
            <Place to="/watches" icon={BellRing}>
              Watches
            </Place>
          </>
        )}
      </div>
      <div className="tree-head">
        <a href={folderHref("", kb)}>Notes</a>
        {!kb && canWrite(viewer) && (
          <a className="button quiet" href="/new">
            <Plus />
            New
          </a>
        )}
      </div>
      <div className="tree">
        <Tree key={kb} />
      </div>
      <div className="account">
        {viewer.access.all && (
          <Place to="/admin" icon={Settings}>
            Admin
          </Place>
        )}
        <a className="row" href="/graphiql" target="_blank">
          <Braces />
          GraphiQL
        </a>
        {signedIn ? (
          <Account />
        ) : (
          <Place to="/account" icon={LogIn}>
            Sign in
          </Place>
        )}
      </div>
    </nav>
  );
}
