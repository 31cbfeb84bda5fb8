import { Check, Copy } from "lucide-react";
import { type ComponentProps, type ReactNode, useId, useState } from "react";

/** What a form's field holds, without the space around it. */
export function textOf(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === "string" ? value.trim() : "";
}

/** The entries of a field that takes one a line or, where no entry can hold one, commas between them. */
export const listOf = (form: FormData, name: string, separator: RegExp = /\n/) =>
  textOf(form, name)
    .split(separator)
    .map((entry) => entry.trim())
    .filter(Boolean);

interface Labelled {
  label: string;
  hint?: ReactNode;
}

function Labelled({
  label,
  hint,
  control,
}: Labelled & { control: (ids: { id: string; "aria-describedby"?: string }) => ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

/** A field of one line. */
export const Field = ({ label, hint, ...props }: Labelled & ComponentProps<"input">) => (
  <Labelled
    label={label}
    hint={hint}
    control={(ids) => <input dir="auto" autoComplete="off" spellCheck={false} {...ids} {...props} />}
  />
);

/** A field of several lines. */
export const Lines = ({ label, hint, ...props }: Labelled & ComponentProps<"textarea">) => (
  <Labelled
    label={label}
    hint={hint}
    control={(ids) => <textarea rows={2} dir="auto" spellCheck={false} {...ids} {...props} />}
  />
);

/** A choice of one. */
export const Choice = ({ label, hint, ...props }: Labelled & ComponentProps<"select">) => (
  <Labelled label={label} hint={hint} control={(ids) => <select {...ids} {...props} />} />
);

/** A yes or no. */
export const Tick = ({ label, ...props }: { label: string } & ComponentProps<"input">) => (
  <label className="tick">
    <input type="checkbox" {...props} />
    {label}
  </label>
);

/** A secret that the hub shows only once. */
export function Secret({ label, value, children }: { label: string; value: string; children: ReactNode }) {
  const [copied, setCopied] = useState(false);
  const copy = () => void navigator.clipboard.writeText(value).then(() => setCopied(true));
  return (
    <>
      <Lines
        label={label}
        className="secret"
        rows={3}
        readOnly
        value={value}
        hint={children}
        onFocus={(event) => event.target.select()}
      />
      {isSecureContext && (
        <button type="button" onClick={copy}>
          {copied ? <Check /> : <Copy />}
          {copied ? "Copied" : "Copy"}
        </button>
      )}
    </>
  );
}
