import type { NoteFilter } from "@notewire/client";
import { BellRing } from "lucide-react";
import { hub, useAction, usePolled } from "../hub";
import { showValue } from "../notes/fields";
import { href } from "../paths";
import { Confirm } from "../ui/Confirm";
import { Page, SectionHead, Table } from "../ui/Page";
import { Empty, Loaded, Problem, sentence } from "../ui/states";
import { counted, Time } from "../ui/Time";
import { type Fire, FireCard, fireFields } from "./FireCard";
import { cadences, NewWatch } from "./NewWatch";

interface Watch {
  id: string;
  name: string;
  status: string;
  reason: string | null;
  filter: NoteFilter;
  where: { field: string; equals?: unknown; exists?: boolean | null }[] | null;
  events: string[];
  kb: string | null;
  cadence: keyof typeof cadences;
  webhook: string | null;
  users: string[];
}

interface Past {
  name: string;
  lag: number | null;
  fires: Fire[];
  log: { at: string; action: string; actor: string | null; reason: string | null }[];
}

const WATCHES = `query Watches { watches { id name status reason filter where events kb cadence webhook users } }`;
const PAST = `query WatchPast($id: ID!) { watch(id: $id) { name lag fires { ${fireFields} } log { at action actor reason } } }`;
const ENABLE = `mutation EnableWatch($id: ID!) { enableWatch(id: $id) { id } }`;
const DISABLE = `mutation DisableWatch($id: ID!) { disableWatch(id: $id) { id } }`;
const DELETE = `mutation DeleteWatch($id: ID!) { deleteWatch(id: $id) }`;

const StatusChip = ({ status }: { status: string }) => (
  <span className={["ACTIVE", "DELIVERED"].includes(status) ? "chip accent" : "chip warning"}>
    {status.toLowerCase()}
  </span>
);

function Scope({ watch: { kb, filter, where, events } }: { watch: Watch }) {
  const parts = Object.entries({
    kb: kb ? [kb] : [],
    path: filter.includePatterns,
    not: filter.excludePatterns,
    type: filter.types,
    topic: filter.topics,
    where: where?.map(({ field, equals, exists }) =>
      typeof exists === "boolean" ? `${exists ? "has" : "no"} ${field}` : `${field} = ${showValue(equals)}`,
    ),
    on: events.map((event) => event.toLowerCase()),
  }).flatMap(
    ([label, entries]) =>
      entries?.map((entry) => (
        <span key={label + entry} className="chip">
          <i>{label}</i> <bdi>{entry}</bdi>
        </span>
      )) ?? [],
  );
  return parts.length ? <span className="chips">{parts}</span> : "All notes";
}

function Row({ watch }: { watch: Watch }) {
  const { id, name, status, reason, cadence, webhook, users } = watch;
  const active = status === "ACTIVE";
  const toggle = useAction(() => hub.request(active ? DISABLE : ENABLE, { id }));
  return (
    <tr>
      <th scope="row">
        <a href={href("/watches", { id })}>
          <bdi>{name}</bdi>
        </a>
      </th>
      <td>
        <Scope watch={watch} />
      </td>
      <td>
        {webhook ? `Webhook ${webhook}` : users.join(", ") || "Your inbox"}
        <small>{cadences[cadence]}</small>
      </td>
      <td>
        <StatusChip status={status} />
        {reason && <small>{sentence(reason)}</small>}
        <Problem error={toggle.error} />
      </td>
      <td>
        <button className="quiet" onClick={() => toggle.mutate()}>
          {active ? "Pause" : "Enable"}
        </button>
        <Confirm verb="Delete" subject={name} mutation={DELETE} variables={{ id }}>
          What it has reported goes too, from inboxes as well.
        </Confirm>
      </td>
    </tr>
  );
}

function History({ id }: { id: string }) {
  const query = usePolled<{ watch: Past | null }>(PAST, { id });
  return (
    <Loaded query={query}>
      {({ watch }) =>
        watch && (
          <section aria-label="History">
            <SectionHead
              title={`History of ${watch.name}`}
              lead={
                watch.lag === null
                  ? "Its feed cannot be read."
                  : watch.lag
                    ? `${counted(watch.lag, "change")} waiting.`
                    : "It is up to date."
              }
            />
            {watch.fires.length === 0 && <p className="none">It has not fired yet.</p>}
            <ol>
              {watch.fires.map((fire) => (
                <FireCard key={fire.id} fire={fire}>
                  <StatusChip status={fire.status} />
                </FireCard>
              ))}
            </ol>
            <ol className="hint muted">
              {watch.log.map(({ at, action, actor, reason }, index) => (
                <li key={index}>
                  <Time at={at} />: {action.toLowerCase()} by <bdi>{actor ?? "the hub"}</bdi>
                  {reason && ` (${reason})`}
                </li>
              ))}
            </ol>
          </section>
        )
      }
    </Loaded>
  );
}

/** The caller's watches, and the history of one of them. */
export function WatchesView({ id }: { id: string | null }) {
  const query = usePolled<{ watches: Watch[] }>(WATCHES);
  return (
    <Page
      title="Watches"
      lead="Stored subscriptions. They go on when this tab is closed."
      actions={query.data && <NewWatch />}
      wide
    >
      <Loaded query={query}>
        {({ watches }) =>
          watches.length ? (
            <Table columns={["Name", "Watches", "Tells", "Status"]}>
              {watches.map((watch) => (
                <Row key={watch.id} watch={watch} />
              ))}
            </Table>
          ) : (
            <Empty icon={BellRing} title="No watches">
              <p>Make one to hear about a folder, a type of note or a front-matter value, at once or in a digest.</p>
            </Empty>
          )
        }
      </Loaded>
      {id && <History id={id} />}
    </Page>
  );
}
