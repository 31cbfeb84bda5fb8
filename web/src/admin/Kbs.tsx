import { Plus } from "lucide-react";
import { hub, usePolled } from "../hub";
import { href } from "../paths";
import { Confirm } from "../ui/Confirm";
import { DialogButton } from "../ui/Dialog";
import { Field, Lines, textOf, Tick } from "../ui/form";
import { SectionHead, Table } from "../ui/Page";
import { Loaded, sentence } from "../ui/states";
import { type Access, accessFields } from "../viewer";
import { AccessChips } from "./access";

interface Kb {
  name: string;
  url: string;
  status: { reachable: boolean; message: string | null; access: Access | null };
}

const KBS = `query KbStatus { kbs { name url status { reachable message access { ${accessFields} } } } }`;
const ADD = `mutation AddKb($name: String!, $invite: String!, $allowHttp: Boolean!) { addKb(name: $name, invite: $invite, allowHttp: $allowHttp) { name } }`;
const REMOVE = `mutation RemoveKb($name: String!) { removeKb(name: $name) }`;

async function add(form: FormData) {
  await hub.request(ADD, {
    name: textOf(form, "name"),
    invite: textOf(form, "invite"),
    allowHttp: form.has("allowHttp"),
  });
}

/** The hubs that this one reads from. */
export function Kbs() {
  const query = usePolled<{ kbs: Kb[] }>(KBS);
  return (
    <>
      <SectionHead
        title="Knowledge bases"
        lead="Other hubs that this one reads from. A user sees those that their access lists."
      >
        <DialogButton
          label="Add a knowledge base"
          icon={Plus}
          look="primary"
          title="Add a knowledge base"
          confirm="Add"
          action={add}
        >
          <Field label="Name" name="name" required hint="What it is called on this hub." />
          <Lines label="Invite" name="invite" required rows={4} hint="The other hub's admin makes one under Peers." />
          <Tick label="Allow plain HTTP, which others on the network can read" name="allowHttp" />
        </DialogButton>
      </SectionHead>
      <Loaded query={query}>
        {({ kbs }) =>
          kbs.length ? (
            <Table columns={["Name", "Address", "Shares"]}>
              {kbs.map(({ name, url, status }) => (
                <tr key={name}>
                  <th scope="row">
                    <a href={href("/", { kb: name })}>{name}</a>
                  </th>
                  <td>{url}</td>
                  <td>
                    {status.access && <AccessChips access={status.access} />}
                    {!status.reachable && <span className="chip warning">not reachable</span>}
                    {status.message && <small>{sentence(status.message)}</small>}
                  </td>
                  <td>
                    <Confirm verb="Remove" subject={name} mutation={REMOVE} variables={{ name }}>
                      Adding it again takes an invite.
                    </Confirm>
                  </td>
                </tr>
              ))}
            </Table>
          ) : (
            <p className="none">No knowledge bases.</p>
          )
        }
      </Loaded>
    </>
  );
}
