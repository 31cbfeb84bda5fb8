import { Field, Lines, listOf } from "../ui/form";
import type { Access, Grant } from "../viewer";

const kinds = [
  ["subgraphs", "subgraph"],
  ["read", "read"],
  ["write", "write"],
  ["kbs", "kb"],
] as const;

/** An access at a glance. */
export function AccessChips({ access }: { access: Access }) {
  if (access.all) return <span className="chip accent">everything</span>;
  const chips = kinds.flatMap(([list, label]) =>
    access[list].map((entry) => (
      <span key={`${list} ${entry}`} className="chip">
        <i>{label}</i> <bdi>{entry}</bdi>
      </span>
    )),
  );
  return chips.length ? <span className="chips">{chips}</span> : <span className="muted">Nothing</span>;
}

/** The fields of an access. The public and peers can only read. */
export function AccessFields({ access, readOnly }: { access?: Grant; readOnly?: boolean }) {
  return (
    <>
      <Field
        label="Subgraphs"
        name="subgraphs"
        defaultValue={access?.subgraphs.join(", ")}
        hint="Notes whose front matter names one of these. Separate them with commas."
      />
      <Lines
        label="Paths to read"
        name="read"
        defaultValue={access?.read.join("\n")}
        hint="One glob a line, such as handbook/**"
      />
      {!readOnly && (
        <>
          <Lines
            label="Paths to write"
            name="write"
            defaultValue={access?.write.join("\n")}
            hint="One glob a line. These can be read too."
          />
          <Field
            label="Knowledge bases"
            name="kbs"
            defaultValue={access?.kbs.join(", ")}
            hint="Other hubs that may be read through this one."
          />
        </>
      )}
    </>
  );
}

/** What was entered in `AccessFields`. */
export const grantOf = (form: FormData): Grant => ({
  subgraphs: listOf(form, "subgraphs", /,/),
  read: listOf(form, "read"),
  write: listOf(form, "write"),
  kbs: listOf(form, "kbs", /,/),
});
