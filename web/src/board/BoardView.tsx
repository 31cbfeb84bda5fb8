import { SquareKanban } from "lucide-react";
import { useLive } from "../hub";
import { globIn, href, prefixOf } from "../paths";
import { navigate } from "../route";
import { Field, textOf } from "../ui/form";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { counted } from "../ui/Time";
import { Board } from "./Board";
import type { Card } from "./columns";

const mostCards = 500;
const CARDS = `query Cards($filter: NoteFilter, $where: [FieldMatch!]) {
  notes(filter: $filter, where: $where, first: ${mostCards}) { notes { id path title fields } totalCount }
}`;
const settings = ["folder", "type", "field", "columns"];

/** The notes of a folder or a type, in columns by a front-matter field. */
export function BoardView({ params }: { params: URLSearchParams }) {
  const folder = (params.get("folder") ?? "").replace(/^\/+|\/+$/g, "");
  const type = params.get("type") ?? "";
  const field = params.get("field") || "status";
  const named = (params.get("columns") ?? "")
    .split(",")
    .map((name) => name.trim())
    .filter(Boolean);
  const variables = {
    filter: { includePatterns: folder ? [globIn(folder, "**")] : undefined, types: type ? [type] : undefined },
    // With nothing else to narrow it, the board is of the notes that have the field.
    where: folder || type ? undefined : [{ field, exists: true }],
  };
  const query = useLive<{ notes: { notes: Card[]; totalCount: number } }>(CARDS, variables, ({ path, previousPath }) =>
    [path, previousPath].some((at) => at?.startsWith(prefixOf(folder))),
  );
  const show = (form: FormData) =>
    navigate(href("/board", Object.fromEntries(settings.map((name) => [name, textOf(form, name)]))));
  return (
    <Page title="Board" wide>
      <form className="filters" action={show} key={params.toString()}>
        <Field label="Folder" name="folder" defaultValue={folder} placeholder="Any" />
        <Field label="Type" name="type" defaultValue={type} placeholder="Any" />
        <Field label="Group by field" name="field" defaultValue={field} />
        <Field
          label="Columns"
          name="columns"
          defaultValue={named.join(", ")}
          placeholder="Those in use"
          title="Values to show first and in this order, with commas between them"
        />
        <button>Show</button>
      </form>
      <Loaded query={query}>
        {({ notes: { notes, totalCount } }) =>
          notes.length ? (
            <>
              {totalCount > notes.length && (
                <p className="muted">
                  These are the first {notes.length} of {counted(totalCount, "note")}. Narrow the board by folder or
                  type.
                </p>
              )}
              <Board
                key={params.toString()}
                cards={notes}
                field={field}
                named={variables.where ? named : ["", ...named]}
              />
            </>
          ) : (
            <Empty icon={SquareKanban} title="No cards">
              <p>Choose another folder or type, or start a note with front matter like this:</p>
              <pre>{`---\ntype: ${type || "task"}\n${field}: todo\n---`}</pre>
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
