import type { LucideIcon } from "lucide-react";
import { isValidElement, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { useAction } from "../hub";
import { Problem } from "./states";

interface FormProps {
  title: string;
  /** The text of the button that confirms. */
  confirm: string;
  danger?: boolean;
  /** Does the work. An element that it returns, such as a new secret, is shown in place of the form. */
  action: (form: FormData) => unknown;
  children?: ReactNode;
}

function FormDialog({ title, confirm, danger, action, children, onClose }: FormProps & { onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const close = () => dialog.current?.close();
  const {
    mutate,
    data: outcome,
    error,
    isPending,
  } = useAction(async (form: FormData) => {
    const shown = await action(form);
    return isValidElement(shown) ? shown : null;
  });
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          mutate(new FormData(event.currentTarget), { onSuccess: (shown) => shown === null && close() });
        }}
      >
        <h2 id={titleId}>{title}</h2>
        {outcome ?? children}
        <Problem error={error} />
        <div className="actions">
          <button type="button" onClick={close}>
            {outcome ? "Done" : "Cancel"}
          </button>
          {!outcome && (
            <button className={danger ? "danger" : "primary"} disabled={isPending}>
              {confirm}
            </button>
          )}
        </div>
      </form>
    </dialog>
  );
}

/** A button that opens a form in a dialog. */
export function DialogButton({
  label,
  icon: Icon,
  look,
  ...form
}: FormProps & { label: string; icon?: LucideIcon; look?: "primary" | "quiet" }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" className={look} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {Icon && <Icon />}
        {label}
      </button>
      {open && <FormDialog {...form} onClose={() => setOpen(false)} />}
    </>
  );
}
