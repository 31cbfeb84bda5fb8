import type { Note } from "@notewire/client";
import { useInfiniteQuery } from "@tanstack/react-query";
import { FileText, Plus } from "lucide-react";
import { anyChange, hub, usePolled } from "../hub";
import { href, noteHref } from "../paths";
import { useRoute } from "../route";
import { Confirm } from "../ui/Confirm";
import { DialogButton } from "../ui/Dialog";
import { Field, Secret, textOf } from "../ui/form";
import { SectionHead, Table } from "../ui/Page";
import { PathText } from "../ui/PathText";
import { Loaded } from "../ui/states";
import { counted, Time } from "../ui/Time";
import { type Access, accessFields } from "../viewer";
import { AccessChips, AccessFields, grantOf } from "./access";

interface Peer {
  name: string;
  access: Access;
  lastSeenAt: string | null;
}

interface PreviewPart {
  notes: Pick<Note, "path" | "title">[];
  totalCount: number;
  endCursor: string | null;
  hasMore: boolean;
}

const PEERS = `query Peers { peers { name lastSeenAt access { ${accessFields} } } }`;
const PREVIEW = `query Preview($name: String!, $after: String) {
  part: peerPreview(name: $name, after: $after) { notes { path title } totalCount endCursor hasMore }
}`;
const INVITE = `mutation Invite($name: String!, $access: AccessInput!) { made: invitePeer(name: $name, access: $access) { invite } }`;
const ROTATE = `mutation Rotate($name: String!) { made: rotatePeer(name: $name) { invite } }`;
const GRANT = `mutation Grant($name: String!, $access: AccessInput!) { setPeerAccess(name: $name, access: $access) { all } }`;
const REVOKE = `mutation RevokePeer($name: String!) { revokePeer(name: $name) }`;

async function invite(mutation: string, variables: Record<string, unknown>) {
  const { made } = await hub.request<{ made: { invite: string } }>(mutation, variables);
  return (
    <Secret label="Invite" value={made.invite}>
      Give it to the other hub's admin, who adds it under Knowledge bases. It holds a secret, and is not shown again.
    </Secret>
  );
}

function Preview({ peer: { name, access } }: { peer: Peer }) {
  const query = useInfiniteQuery({
    queryKey: ["preview", name, access],
    queryFn: async ({ pageParam, signal }) =>
      (await hub.request<{ part: PreviewPart }>(PREVIEW, { name, after: pageParam }, signal)).part,
    initialPageParam: null as string | null,
    getNextPageParam: (part) => (part.hasMore ? part.endCursor : null),
    meta: { concerns: anyChange },
  });
  return (
    <Loaded query={query}>
      {({ pages }) => (
        <section aria-label="Preview">
          <SectionHead title={`What ${name} sees`} lead={counted(pages[0]?.totalCount ?? 0, "note")} />
          <ul className="entries">
            {pages
              .flatMap((part) => part.notes)
              .map(({ path, title }) => (
                <li key={path}>
                  <a href={noteHref(path)}>
                    <FileText />
                    <bdi>{title}</bdi>
                    <PathText className="count" path={path} />
                  </a>
                </li>
              ))}
          </ul>
          {query.hasNextPage && (
            <button className="more" onClick={() => void query.fetchNextPage()}>
              Show more notes
            </button>
          )}
        </section>
      )}
    </Loaded>
  );
}

function Row({ peer: { name, access, lastSeenAt } }: { peer: Peer }) {
  const grant = async (form: FormData) => {
    await hub.request(GRANT, { name, access: grantOf(form) });
  };
  return (
    <tr>
      <th scope="row">
        <bdi>{name}</bdi>
      </th>
      <td>
        <AccessChips access={access} />
      </td>
      <td data-label="Last polled">{lastSeenAt ? <Time at={lastSeenAt} /> : "Never"}</td>
      <td>
        <a className="button quiet" href={href("/admin/peers", { preview: name })}>
          Preview
        </a>
        <DialogButton label="Grant" look="quiet" title={`What ${name} may read`} confirm="Save" action={grant}>
          <AccessFields access={access} readOnly />
        </DialogButton>
        <DialogButton
          label="New secret"
          look="quiet"
          title={`New secret for ${name}`}
          confirm="Make an invite"
          action={() => invite(ROTATE, { name })}
        >
          <p>The old secret works until the new one is first used, for a day at most.</p>
        </DialogButton>
        <Confirm verb="Revoke" subject={name} mutation={REVOKE} variables={{ name }}>
          That hub can read nothing more from this one.
        </Confirm>
      </td>
    </tr>
  );
}

/** The hubs that may read from this one. */
export function Peers() {
  const query = usePolled<{ peers: Peer[] }>(PEERS);
  const { params } = useRoute();
  const previewed = query.data?.peers.find(({ name }) => name === params.get("preview"));
  return (
    <>
      <SectionHead title="Peers" lead="Other hubs that may read from this one. They can never write.">
        <DialogButton
          label="Invite a peer"
          icon={Plus}
          look="primary"
          title="Invite a peer"
          confirm="Invite"
          action={(form) => invite(INVITE, { name: textOf(form, "name"), access: grantOf(form) })}
        >
          <Field label="Name" name="name" required />
          <AccessFields readOnly />
        </DialogButton>
      </SectionHead>
      <Loaded query={query}>
        {({ peers }) =>
          peers.length ? (
            <Table columns={["Name", "Grant", "Last polled"]}>
              {peers.map((peer) => (
                <Row key={peer.name} peer={peer} />
              ))}
            </Table>
          ) : (
            <p className="none">No peers.</p>
          )
        }
      </Loaded>
      {previewed && <Preview peer={previewed} />}
    </>
  );
}
