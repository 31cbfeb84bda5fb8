import { useMemo } from "react";
import { directionOf } from "../notes/direction";
import { hunksBetween, type MarkedLine, markWords } from "./text";

const mostLines = 3000;

function Line({ line: { sign, parts } }: { line: MarkedLine }) {
  const Tag = sign === "+" ? "ins" : sign === "-" ? "del" : "div";
  return (
    <Tag>
      <span dir={directionOf(parts.map(({ text }) => text).join(""))}>
        {parts.map(({ text, changed }, index) => (changed ? <mark key={index}>{text}</mark> : text))}
      </span>
    </Tag>
  );
}

/** A whole text, as it was written. */
export const Source = ({ text, label }: { text: string; label: string }) => (
  <pre className="source" role="region" tabIndex={0} aria-label={label}>
    {text}
  </pre>
);

/** The lines that differ between two texts. */
export function Diff({ before, after }: { before: string; after: string }) {
  const hunks = useMemo(() => hunksBetween(before, after), [before, after]);
  if (!hunks || hunks.reduce((sum, hunk) => sum + hunk.lines.length, 0) > mostLines) {
    return (
      <>
        <p className="muted">Too much differs to show line by line. This is the newer text.</p>
        <Source text={after} label="The newer text" />
      </>
    );
  }
  if (!hunks.length) return <p className="muted">The text is the same.</p>;
  return (
    <div className="diff">
      {hunks.map((hunk) => (
        <div key={hunk.newStart} className="hunk">
          <small>Line {Math.max(hunk.newStart, 1)}</small>
          {markWords(hunk.lines).map((line, index) => (
            <Line key={index} line={line} />
          ))}
        </div>
      ))}
    </div>
  );
}
