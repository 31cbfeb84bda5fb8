import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Search, SearchX, TriangleAlert } from "lucide-react";
import { useEffect, useState } from "react";
import { anyChange, hub } from "../hub";
import { noteHref } from "../paths";
import { Page } from "../ui/Page";
import { PathText } from "../ui/PathText";
import { Empty, Loaded, sentence } from "../ui/states";
import { directionOf } from "./direction";

interface Found {
  hits: { kb: string | null; snippet: string; note: { path: string; title: string } }[];
  failures: { kb: string; message: string }[];
}

const SEARCH = `query Search($text: String!, $first: Int!, $kbs: [String!]) {
  search(query: $text, first: $first, kbs: $kbs) { hits { kb snippet note { path title } } failures { kb message } }
}`;
const typingRestMs = 120;
const fewHits = 20;
const manyHits = 100;

/** Takes only text and marks from a snippet, which may be another hub's. */
function Snippet({ html }: { html: string }) {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  return (
    <p dir={directionOf(body.textContent)}>
      {[...body.childNodes].map((node, index) =>
        node.nodeName === "MARK" ? <mark key={index}>{node.textContent}</mark> : node.textContent,
      )}
    </p>
  );
}

function Results({ text, kb }: { text: string; kb?: string }) {
  const [first, setFirst] = useState(fewHits);
  const query = useQuery({
    queryKey: ["search", kb, text, first],
    queryFn: async ({ signal }) =>
      (await hub.request<{ search: Found }>(SEARCH, { text, first, kbs: kb && [kb] }, signal)).search,
    placeholderData: keepPreviousData,
    meta: { concerns: anyChange },
  });
  return (
    <Loaded query={query}>
      {({ hits, failures }) => (
        <>
          {failures.map((failure) => (
            <div key={failure.kb} className="notice warning">
              <TriangleAlert />
              <p>
                <b>{failure.kb}:</b> {sentence(failure.message)}
              </p>
            </div>
          ))}
          {hits.length === 0 && (
            <Empty icon={SearchX} title="Nothing found">
              <p>
                No note that you can read matches “<bdi>{text}</bdi>”. Try fewer words.
              </p>
            </Empty>
          )}
          <ol className="hits">
            {hits.map(({ kb: from, note, snippet }) => (
              <li key={`${from ?? ""}/${note.path}`} dir={directionOf(note.title + snippet.replace(/<\/?mark>/g, ""))}>
                <a href={noteHref(note.path, from ?? undefined)}>
                  <bdi>{note.title}</bdi>
                </a>
                <small>
                  {kb && <span className="chip">{from ?? "this hub"}</span>} <PathText path={note.path} />
                </small>
                <Snippet html={snippet} />
              </li>
            ))}
          </ol>
          {hits.length === fewHits && first === fewHits && (
            <button onClick={() => setFirst(manyHits)}>Show more</button>
          )}
        </>
      )}
    </Loaded>
  );
}

/** The notes that match what is typed in the search box. */
export function SearchView({ typed, kb }: { typed: string; kb?: string }) {
  const [text, setText] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setText(typed), typingRestMs);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <Page title="Search">
      {text ? (
        <Results text={text} kb={kb} />
      ) : (
        <Empty icon={Search} title="Search titles and text">
          <p>
            Press <kbd>/</kbd> anywhere to start typing.
          </p>
        </Empty>
      )}
    </Page>
  );
}
