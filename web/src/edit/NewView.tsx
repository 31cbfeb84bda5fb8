import { useState } from "react";
import { hasCode, hub, useAction } from "../hub";
import { noteHref, prefixOf, typedPath } from "../paths";
import { navigate } from "../route";
import { Field } from "../ui/form";
import { Page } from "../ui/Page";
import { Problem } from "../ui/states";
import { useDraft } from "./draft";
import { Editor } from "./Editor";
import { SaveForm } from "./SaveForm";

/** Writes a note that does not exist yet. */
export function NewView({ params }: { params: URLSearchParams }) {
  const [typed, setTyped] = useState(params.get("path") ?? prefixOf(params.get("folder") ?? ""));
  const { draft, keep } = useDraft("");
  const create = useAction(async () => {
    if (typed.trim().endsWith("/")) throw new Error("Add a name for the note after the last slash");
    const path = typedPath(typed);
    try {
      await hub.updateNotes([{ upsert: { path, content: draft?.text ?? "", expectedHash: "" } }]);
    } catch (error) {
      throw hasCode(error, "CONFLICT") ? new Error(`There is a note at ${path} already; choose another path`) : error;
    }
    keep(undefined);
    navigate(noteHref(path), "replace");
  });
  return (
    <SaveForm onSave={() => create.mutate()}>
      <Page
        title="New note"
        actions={
          <button className="primary" disabled={create.isPending}>
            Create
          </button>
        }
      >
        <Problem error={create.error} />
        <Field
          label="Path"
          required
          autoFocus
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          placeholder="projects/Launch plan"
          hint="Slashes make folders, and .md is added for you."
        />
        <Editor
          text={draft?.text ?? ""}
          onChange={(text) => keep(text ? { text, base: { content: "", hash: "" } } : undefined)}
        />
      </Page>
    </SaveForm>
  );
}
