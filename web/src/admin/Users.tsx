import { Plus } from "lucide-react";
import { hub, usePolled } from "../hub";
import { Confirm } from "../ui/Confirm";
import { DialogButton } from "../ui/Dialog";
import { Field, Secret, textOf, Tick } from "../ui/form";
import { SectionHead, Table } from "../ui/Page";
import { Loaded } from "../ui/states";
import { type Access, accessFields } from "../viewer";
import { AccessChips, AccessFields, grantOf } from "./access";

interface User {
  name: string;
  admin: boolean;
  access: Access;
}

const USERS = `query Users { users { name admin access { ${accessFields} } } }`;
const CREATE = `mutation CreateUser($name: String!, $access: AccessInput, $admin: Boolean!) {
  createUser(name: $name, access: $access, admin: $admin) { name }
}`;
const SET_ACCESS = `mutation SetUserAccess($name: String!, $access: AccessInput!) { setUserAccess(name: $name, access: $access) { name } }`;
const SET_ADMIN = `mutation SetUserAdmin($name: String!, $admin: Boolean!) { setUserAdmin(name: $name, admin: $admin) { name } }`;
const LINK = `mutation SignInLink($name: String!) { link: createSignInLink(user: $name) }`;
const REMOVE = `mutation RemoveUser($name: String!) { removeUser(name: $name) }`;

const adminLabel = "Admin: reads, writes and manages everything";

async function signInLink(name: string) {
  const { link } = await hub.request<{ link: string }>(LINK, { name });
  return (
    <Secret label="Sign-in link" value={link}>
      Send it to <bdi>{name}</bdi>. It works once, within a day.
    </Secret>
  );
}

async function create(form: FormData) {
  const name = textOf(form, "name");
  await hub.request(CREATE, { name, access: grantOf(form), admin: form.has("admin") });
  return signInLink(name);
}

function Row({ user: { name, admin, access } }: { user: User }) {
  const edit = async (form: FormData) => {
    await hub.request(SET_ACCESS, { name, access: grantOf(form) });
    if (form.has("admin") !== admin) await hub.request(SET_ADMIN, { name, admin: !admin });
  };
  return (
    <tr>
      <th scope="row">
        <bdi>{name}</bdi>
      </th>
      <td>{admin ? <span className="chip accent">admin</span> : <AccessChips access={access} />}</td>
      <td>
        <DialogButton label="Edit" look="quiet" title={`Access of ${name}`} confirm="Save" action={edit}>
          <AccessFields access={access} />
          <Tick label={adminLabel} name="admin" defaultChecked={admin} />
        </DialogButton>
        <DialogButton
          label="Sign-in link"
          look="quiet"
          title={`Sign-in link for ${name}`}
          confirm="Make a link"
          action={() => signInLink(name)}
        >
          <p>
            Whoever opens the link first is signed in as <bdi>{name}</bdi>.
          </p>
        </DialogButton>
        <Confirm verb="Remove" subject={name} mutation={REMOVE} variables={{ name }}>
          Their sessions and tokens end at once. The notes that they wrote stay.
        </Confirm>
      </td>
    </tr>
  );
}

/** Who can sign in, and what each may do. */
export function Users() {
  const query = usePolled<{ users: User[] }>(USERS);
  return (
    <>
      <SectionHead title="Users" lead="People, and agents that act as one. They sign in by a one-time link.">
        <DialogButton label="Add user" icon={Plus} look="primary" title="Add a user" confirm="Add" action={create}>
          <Field label="Name" name="name" required />
          <AccessFields />
          <Tick label={adminLabel} name="admin" />
        </DialogButton>
      </SectionHead>
      <Loaded query={query}>
        {({ users }) => (
          <Table columns={["Name", "Access"]}>
            {users.map((user) => (
              <Row key={user.name} user={user} />
            ))}
          </Table>
        )}
      </Loaded>
    </>
  );
}
