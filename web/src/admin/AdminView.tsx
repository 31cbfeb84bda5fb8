import { Lock } from "lucide-react";
import { Page } from "../ui/Page";
import { Empty } from "../ui/states";
import { useViewer } from "../viewer";
import { Keys, Tokens } from "./Credentials";
import { Kbs } from "./Kbs";
import { Peers } from "./Peers";
import { PublicAccess } from "./PublicAccess";
import { Users } from "./Users";

const sections = [
  { path: "users", label: "Users", Section: Users },
  { path: "keys", label: "Keys", Section: Keys },
  { path: "tokens", label: "Tokens", Section: Tokens },
  { path: "public", label: "Public access", Section: PublicAccess },
  { path: "peers", label: "Peers", Section: Peers },
  { path: "kbs", label: "Knowledge bases", Section: Kbs },
] as const;

/** The pages that manage the hub. */
export function AdminView({ path }: { path: string }) {
  const current = sections.find((section) => section.path === path) ?? sections[0];
  if (!useViewer().access.all) {
    return (
      <Empty icon={Lock} title="For admins only">
        <p>Ask an admin of this hub to make the change.</p>
      </Empty>
    );
  }
  return (
    <Page title="Admin" wide>
      <nav className="tabs" aria-label="Admin pages">
        {sections.map((section) => (
          <a key={section.path} href={`/admin/${section.path}`} aria-current={section === current ? "page" : undefined}>
            {section.label}
          </a>
        ))}
      </nav>
      <current.Section />
    </Page>
  );
}
