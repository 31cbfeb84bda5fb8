import type { ReactNode } from "react";

interface Props {
  title: string;
  lead?: ReactNode;
  actions?: ReactNode;
  wide?: boolean;
  children?: ReactNode;
}

/** Names the browser's tab. */
export const Title = ({ text }: { text: string }) => <title>{`${text} · Notewire`}</title>;

/** A view with a heading. */
export function Page({ title, lead, actions, wide, children }: Props) {
  return (
    <div className={wide ? "page wide" : "page"}>
      <Title text={title} />
      <header className="page-head">
        <div>
          <h1>
            <bdi>{title}</bdi>
          </h1>
          {lead && <p className="muted">{lead}</p>}
        </div>
        {actions && <div className="actions">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

/** A table whose rows turn into cards on a phone. */
export function Table({ columns, children }: { columns: string[]; children: ReactNode }) {
  return (
    <table className="records">
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column}>{column}</th>
          ))}
          <th>
            <span className="unseen">Actions</span>
          </th>
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

/** The heading of a part of a view, with what it is for and its main action. */
export function SectionHead({ title, lead, children }: { title: string; lead: string; children?: ReactNode }) {
  return (
    <div className="section-head">
      <div>
        <h2>{title}</h2>
        <p className="muted">{lead}</p>
      </div>
      {children && <div className="actions">{children}</div>}
    </div>
  );
}
