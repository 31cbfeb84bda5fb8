import { Inbox } from "lucide-react";
import { useEffect, useState } from "react";
import { hub, queries, usePolled } from "../hub";
import { share } from "../live/share";
import { useRoute } from "../route";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { useViewer } from "../viewer";
import { type Fire, FireCard, fireFields } from "./FireCard";
import { MutedSenders, Sender } from "./muting";

const INBOX = `query Inbox { inbox { ${fireFields} } }`;
const INBOX_IDS = `query InboxIds { inbox { id } }`;
const LIVE_INBOX = `subscription LiveInbox { liveInbox { id } }`;

// The hub keeps no unread state, so this browser remembers which fires it has shown.
const seenKey = (viewerId: string) => `seen fires of ${viewerId}`;
const seenBy = (viewerId: string) => localStorage.getItem(seenKey(viewerId))?.split(" ") ?? [];

/** Makes the inbox query run again as soon as the inbox changes. Where no stream gets through, its polling still does. */
function followInbox(viewerId: string) {
  const lead = async (post: (message: "changed") => void, signal: AbortSignal) => {
    const results = hub.subscribe(LIVE_INBOX, {}, { signal });
    try {
      while (!(await results.next()).done) post("changed");
    } catch {
      // The query meets the same refusal, and shows it.
      post("changed");
    }
  };
  const refetch = () => void queries.invalidateQueries({ queryKey: [INBOX] });
  return share(`inbox ${viewerId}`, lead, refetch, () => "changed");
}

/** How many fires this browser has not shown yet. */
export function UnreadCount() {
  const seen = seenBy(useViewer().id);
  const { view } = useRoute();
  const unread = usePolled<{ inbox: { id: string }[] }>(INBOX_IDS).data?.inbox.filter(
    ({ id }) => !seen.includes(id),
  ).length;
  return unread && view !== "inbox" ? (
    <span className="chip accent">
      {unread}
      <span className="unseen"> unread</span>
    </span>
  ) : null;
}

/** What watches have reported to the caller. */
export function InboxView() {
  const { id: viewerId, name } = useViewer();
  const [seen] = useState(() => seenBy(viewerId));
  const query = usePolled<{ inbox: Fire[] }>(INBOX);
  const shown = query.data?.inbox.map(({ id }) => id).join(" ");
  useEffect(() => followInbox(viewerId), [viewerId]);
  useEffect(() => {
    if (shown) localStorage.setItem(seenKey(viewerId), shown);
  }, [viewerId, shown]);
  return (
    <Page title="Inbox" lead="What watches have reported to you.">
      <Loaded query={query}>
        {({ inbox }) =>
          inbox.length ? (
            <ol>
              {inbox.map((fire) => (
                <FireCard key={fire.id} fire={fire}>
                  <h2>
                    <bdi>{fire.watchName}</bdi>
                  </h2>
                  {!seen.includes(fire.id) && <span className="chip accent">new</span>}
                  {fire.owner !== name && <Sender name={fire.owner} />}
                </FireCard>
              ))}
            </ol>
          ) : (
            <Empty icon={Inbox} title="Nothing yet">
              <p>A watch reports here when notes that you care about change, even while you are away.</p>
              <a className="button" href="/watches">
                See your watches
              </a>
            </Empty>
          )
        }
      </Loaded>
      <MutedSenders />
    </Page>
  );
}
