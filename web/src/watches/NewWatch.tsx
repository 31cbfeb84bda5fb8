import { Plus } from "lucide-react";
import { hub, usePolled } from "../hub";
import { useKbs } from "../kbs";
import { typedValue } from "../notes/fields";
import { DialogButton } from "../ui/Dialog";
import { Choice, Field, Lines, listOf, textOf, Tick } from "../ui/form";

const CREATE = `mutation CreateWatch($watch: WatchInput!) { createWatch(watch: $watch) { id } }`;
const WEBHOOKS = `query Webhooks { webhooks { name } }`;

const events = { CREATE: "Added", UPDATE: "Changed", MOVE: "Moved", REMOVE: "Removed" };

/** How each cadence reads. */
export const cadences = {
  IMMEDIATE: "Soon after a change",
  HOURLY: "Hourly digest",
  DAILY: "Daily digest",
  WEEKLY: "Weekly digest",
};

const unlessEmpty = <Item,>(list: Item[]) => (list.length ? list : undefined);

function conditionOf(line: string) {
  const [field = "", value] = line.split(/\s*[=:]\s*(.*)/);
  return value ? { field, equals: typedValue(value) } : { field, exists: true };
}

function create(form: FormData) {
  const chosen = form.getAll("events");
  if (!chosen.length) throw new Error("Tick at least one event");
  const watch = {
    name: textOf(form, "name"),
    filter: { includePatterns: unlessEmpty(listOf(form, "paths")), types: unlessEmpty(listOf(form, "types", /,/)) },
    where: unlessEmpty(listOf(form, "where").map(conditionOf)),
    events: chosen.length < Object.keys(events).length ? chosen : undefined,
    kb: textOf(form, "kb") || undefined,
    cadence: textOf(form, "cadence"),
    debounceSeconds: Number(textOf(form, "debounce")),
    webhook: textOf(form, "webhook") || undefined,
    users: unlessEmpty(listOf(form, "users", /,/)),
  };
  return hub.request(CREATE, { watch });
}

function Fields() {
  const webhooks = usePolled<{ webhooks: { name: string }[] }>(WEBHOOKS).data?.webhooks ?? [];
  const kbs = useKbs().data?.kbs ?? [];
  const options = (list: { name: string }[]) => list.map(({ name }) => <option key={name}>{name}</option>);
  return (
    <>
      <Field label="Name" name="name" required />
      {kbs.length > 0 && (
        <Choice label="Source" name="kb">
          <option value="">This hub</option>
          {options(kbs)}
        </Choice>
      )}
      <Lines label="Paths" name="paths" hint="One glob a line, such as projects/**. Leave it empty for all notes." />
      <div className="pair">
        <Choice label="When" name="cadence">
          {Object.entries(cadences).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Choice>
        <Field
          label="Gather changes for (seconds)"
          name="debounce"
          type="number"
          min={1}
          max={86_400}
          defaultValue={60}
          required
        />
      </div>
      <details>
        <summary>Narrow it, or tell others</summary>
        <Field label="Types" name="types" hint="Separate them with commas." />
        <Lines
          label="Front matter"
          name="where"
          hint="One condition a line: status = blocked, or just a field's name."
        />
        <div className="actions" role="group" aria-label="Events">
          {Object.entries(events).map(([value, label]) => (
            <Tick key={value} label={label} name="events" value={value} defaultChecked />
          ))}
        </div>
        <Field
          label="Users to tell"
          name="users"
          hint="Separate them with commas. Leave it empty for your own inbox."
        />
        {webhooks.length > 0 && (
          <Choice label="Webhook" name="webhook" hint="Called in place of any inbox.">
            <option value="">None</option>
            {options(webhooks)}
          </Choice>
        )}
      </details>
    </>
  );
}

/** The button and the form that make a watch. */
export const NewWatch = () => (
  <DialogButton label="New watch" icon={Plus} look="primary" title="New watch" confirm="Create" action={create}>
    <Fields />
  </DialogButton>
);
