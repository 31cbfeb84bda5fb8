import { HubError } from "@notewire/client";
import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

/** The hub's messages are clauses; this makes one a sentence. */
export const sentence = (text: string) =>
  text.replace(/^\p{Ll}(?=\p{Ll}* )/u, (first) => first.toUpperCase()).replace(/(?<![.?!])$/, ".");

/** Says what went wrong, if anything did. */
export function Problem({ error, children }: { error: Error | null; children?: ReactNode }) {
  if (!error) return null;
  return (
    <div className="notice danger" role="alert">
      <CircleAlert />
      <p>{sentence(error.message)}</p>
      {children}
    </div>
  );
}

/** Fills a view that has nothing to show, and says what to do about it. */
export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** Shows only if loading takes long enough to notice. */
export const Loading = () => (
  <p className="loading" role="status">
    Loading…
  </p>
);

interface Answer<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch: () => unknown;
}

/** Renders a query's answer. Through an outage the last answer stays; after a refusal it does not. */
export function Loaded<Data>({ query, children }: { query: Answer<Data>; children: (data: Data) => ReactNode }) {
  const { data, error } = query;
  if (data !== undefined && (!error || (error instanceof HubError && error.retryable))) return children(data);
  if (!error) return <Loading />;
  return (
    <Problem error={error}>
      <button type="button" onClick={() => query.refetch()}>
        Try again
      </button>
    </Problem>
  );
}
