import type { Note } from "@notewire/client";
import { Globe, Server, ShieldCheck, TriangleAlert, User } from "lucide-react";
import { useLive, usePolled } from "../hub";
import { useMove } from "../live/feed";
import { href, noteHref } from "../paths";
import { navigate } from "../route";
import { Title } from "../ui/Page";
import { Loaded, sentence } from "../ui/states";
import { Time } from "../ui/Time";
import { useViewer } from "../viewer";
import { ActivityList } from "./Activity";
import { Backlinks } from "./Backlinks";
import { directionOf } from "./direction";
import { showValue } from "./fields";
import { NoNote, NoteToolbar } from "./NoteToolbar";
import { Prose } from "./Prose";

type Shown = Pick<Note, "title" | "html" | "hash" | "updatedAt" | "type" | "subgraphs" | "fields" | "warnings"> &
  Partial<Pick<Note, "actor">>;

const NOTE = `query Note($path: String!, $kb: String, $local: Boolean!) {
  note(path: $path, kb: $kb) { title html hash updatedAt actor @include(if: $local) type subgraphs fields warnings }
}`;
const READERS = `query Readers($path: String!) { readers(path: $path) { class name reason } }`;

const shownElsewhere = ["title", "type", "subgraph", "subgraphs"];
const readerIcons = { ADMIN: ShieldCheck, USER: User, PEER: Server, ANONYMOUS: Globe };

function Readers({ path }: { path: string }) {
  const query = usePolled<{ readers: { class: keyof typeof readerIcons; name: string | null; reason: string }[] }>(
    READERS,
    { path },
    (change) => change.path === path,
  );
  return (
    <section>
      <h2>Who can read this</h2>
      <Loaded query={query}>
        {({ readers }) => (
          <ul className="readers">
            {readers.map((reader) => {
              const Icon = readerIcons[reader.class];
              return (
                <li key={`${reader.class} ${reader.name ?? ""}`}>
                  <Icon />
                  <div>
                    <bdi>{reader.name ?? "Everyone"}</bdi>
                    <small>{reader.reason}</small>
                  </div>
                </li>
              );
            })}
          </ul>
        )}
      </Loaded>
    </section>
  );
}

function Properties({ fields }: { fields: Note["fields"] }) {
  const entries = Object.entries(fields).filter(([name]) => !shownElsewhere.includes(name.toLowerCase()));
  if (!entries.length) return null;
  return (
    <section>
      <h2>Properties</h2>
      <dl className="properties">
        {entries.map(([name, value]) => (
          <div key={name}>
            <dt>
              <bdi>{name}</bdi>
            </dt>
            <dd dir="auto">{showValue(value)}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function Article({ note, kb }: { note: Shown; kb?: string }) {
  const direction =
    directionOf(note.html.slice(0, 20_000).replace(/<pre[^]*?<\/pre>|<[^>]*>/g, " ")) ?? directionOf(note.title);
  return (
    <article dir={direction}>
      <Title text={note.title} />
      <h1>
        <bdi dir={directionOf(note.title)}>{note.title}</bdi>
      </h1>
      <p className="byline">
        <span dir="ltr">
          Changed <Time at={note.updatedAt} />
          {note.actor && (
            <>
              {" "}
              by <bdi>{note.actor}</bdi>
            </>
          )}
        </span>
        {note.type &&
          (kb ? (
            <span className="chip">{note.type}</span>
          ) : (
            <a className="chip" title="Show this type on a board" href={href("/board", { type: note.type })}>
              {note.type}
            </a>
          ))}
        {note.subgraphs.map((name) => (
          <span key={name} className="chip accent" title="Subgraph">
            {name}
          </span>
        ))}
      </p>
      {note.warnings.map((warning) => (
        <div key={warning} className="notice warning" dir="ltr">
          <TriangleAlert />
          <p>{sentence(warning)}</p>
        </div>
      ))}
      <Prose html={note.html} title={note.title} />
    </article>
  );
}

/** A rendered note, with what surrounds it. */
export function NoteView({ path, kb }: { path: string; kb?: string }) {
  const admin = useViewer().access.all;
  // Any change can concern it: to a note that it embeds, or that one of its links could lead to.
  const query = useLive<{ note: Shown | null }>(NOTE, { path, kb, local: !kb });
  useMove(path, kb, (to) => navigate(noteHref(to, kb), "replace"));
  return (
    <Loaded query={query}>
      {({ note }) =>
        note ? (
          <>
            <NoteToolbar hash={note.hash} />
            <div className="note">
              <Article note={note} kb={kb} />
              <aside aria-label="About this note">
                <Properties fields={note.fields} />
                <Backlinks path={path} kb={kb} />
                {admin && !kb && <Readers path={path} />}
                <section>
                  <h2>Lately, in all notes</h2>
                  <ActivityList kb={kb} limit={5} />
                </section>
              </aside>
            </div>
          </>
        ) : (
          <NoNote />
        )
      }
    </Loaded>
  );
}
