import { hub, usePolled } from "../hub";
import { DialogButton } from "../ui/Dialog";
import { SectionHead } from "../ui/Page";
import { Loaded } from "../ui/states";
import { type Access, accessFields } from "../viewer";
import { AccessChips, AccessFields, grantOf } from "./access";

const PUBLIC = `query Public { publicAccess { ${accessFields} } }`;
const SET_PUBLIC = `mutation SetPublic($access: AccessInput!) { setPublicAccess(access: $access) { all } }`;

async function save(form: FormData) {
  await hub.request(SET_PUBLIC, { access: grantOf(form) });
}

/** What everyone may read. */
export function PublicAccess() {
  const query = usePolled<{ publicAccess: Access }>(PUBLIC);
  return (
    <Loaded query={query}>
      {({ publicAccess }) => (
        <>
          <SectionHead title="Public access" lead="What anyone who can reach this hub may read, without signing in.">
            <DialogButton label="Change" look="primary" title="Public access" confirm="Save" action={save}>
              <AccessFields access={publicAccess} readOnly />
            </DialogButton>
          </SectionHead>
          <p className="none">
            {publicAccess.subgraphs.length + publicAccess.read.length ? (
              <AccessChips access={publicAccess} />
            ) : (
              "Nothing is public."
            )}
          </p>
        </>
      )}
    </Loaded>
  );
}
