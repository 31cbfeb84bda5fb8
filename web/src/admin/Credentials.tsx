import { Plus } from "lucide-react";
import { hub, usePolled } from "../hub";
import { Confirm } from "../ui/Confirm";
import { DialogButton } from "../ui/Dialog";
import { Choice, Field, Secret, textOf } from "../ui/form";
import { SectionHead, Table } from "../ui/Page";
import { Loaded } from "../ui/states";
import { Time } from "../ui/Time";
import { AccessFields, grantOf } from "./access";

interface Credential {
  id: string;
  kind: keyof typeof nouns;
  name: string;
  createdAt: string;
  expiresAt: string | null;
}

const CREDENTIALS = `query Credentials { credentials { id kind name createdAt expiresAt } }`;
const USER_NAMES = `query UserNames { users { name } }`;
const CREATE_KEY = `mutation CreateKey($name: String!) { made: createApiKey(name: $name) { secret } }`;
const CREATE_TOKEN = `mutation CreateToken($name: String!) { made: createPersonalToken(user: $name) { secret } }`;
const CREATE_SCOPED = `mutation CreateScoped($access: AccessInput!, $ttl: Int!) { token: createScopedToken(access: $access, ttlSeconds: $ttl) }`;
const REVOKE = `mutation Revoke($id: ID!) { revokeCredential(id: $id) }`;

const nouns = { API_KEY: "key", PERSONAL_TOKEN: "token", SESSION: "session" };
const shownOnce = "Copy it now: it is not shown again.";

const create = (mutation: string, label: string) => async (form: FormData) => {
  const { made } = await hub.request<{ made: { secret: string } }>(mutation, { name: textOf(form, "name") });
  return (
    <Secret label={label} value={made.secret}>
      {shownOnce}
    </Secret>
  );
};

async function createScoped(form: FormData) {
  const { token } = await hub.request<{ token: string }>(CREATE_SCOPED, {
    access: grantOf(form),
    ttl: Number(textOf(form, "ttl")),
  });
  return (
    <Secret label="Scoped token" value={token}>
      {shownOnce} It also ends when you sign out.
    </Secret>
  );
}

function List({ kind }: { kind: Credential["kind"] }) {
  const query = usePolled<{ credentials: Credential[] }>(CREDENTIALS);
  return (
    <Loaded query={query}>
      {({ credentials }) => {
        const listed = credentials.filter((credential) => credential.kind === kind);
        if (!listed.length) return <p className="none">No {nouns[kind]}s.</p>;
        return (
          <Table columns={[kind === "API_KEY" ? "Name" : "User", "Created", "Ends"]}>
            {listed.map(({ id, name, createdAt, expiresAt }) => (
              <tr key={id}>
                <th scope="row">
                  <bdi>{name}</bdi>
                </th>
                <td data-label="Created">
                  <Time at={createdAt} />
                </td>
                <td data-label="Ends">{expiresAt ? <Time at={expiresAt} /> : "When revoked"}</td>
                <td>
                  <Confirm verb="Revoke" subject={`this ${nouns[kind]} (${name})`} mutation={REVOKE} variables={{ id }}>
                    It stops working at once, and its open streams end.
                  </Confirm>
                </td>
              </tr>
            ))}
          </Table>
        );
      }}
    </Loaded>
  );
}

/** Instance API keys. */
export function Keys() {
  return (
    <>
      <SectionHead title="API keys" lead="A key may do everything. For less, use a user's token.">
        <DialogButton
          label="New key"
          icon={Plus}
          look="primary"
          title="New API key"
          confirm="Create"
          action={create(CREATE_KEY, "API key")}
        >
          <Field label="Name" name="name" required hint="What it is for. Changes are shown under this name." />
        </DialogButton>
      </SectionHead>
      <List kind="API_KEY" />
    </>
  );
}

/** Personal tokens, scoped tokens and sessions. */
export function Tokens() {
  const users = usePolled<{ users: { name: string }[] }>(USER_NAMES).data?.users;
  return (
    <>
      <SectionHead title="Personal tokens" lead="A token acts as its user, with that user's access at each moment.">
        <DialogButton
          label="New token"
          icon={Plus}
          look="primary"
          title="New personal token"
          confirm="Create"
          action={create(CREATE_TOKEN, "Personal token")}
        >
          <Choice label="User" name="name" required>
            {users?.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Choice>
        </DialogButton>
      </SectionHead>
      <List kind="PERSONAL_TOKEN" />
      <SectionHead
        title="Scoped tokens"
        lead="Short-lived and narrow, for a page on another site. The hub keeps no list of them."
      >
        <DialogButton
          label="New scoped token"
          icon={Plus}
          title="New scoped token"
          confirm="Create"
          action={createScoped}
        >
          <AccessFields />
          <Choice label="Lifetime" name="ttl" defaultValue="3600">
            <option value="600">10 minutes</option>
            <option value="3600">1 hour</option>
            <option value="86400">1 day</option>
          </Choice>
        </DialogButton>
      </SectionHead>
      <SectionHead title="Sessions" lead="Browsers that are signed in." />
      <List kind="SESSION" />
    </>
  );
}
