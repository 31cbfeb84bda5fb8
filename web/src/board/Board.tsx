import { type KeyboardEvent, useState } from "react";
import { hub, useAction } from "../hub";
import { findField } from "../notes/fields";
import { noteHref } from "../paths";
import { PathText } from "../ui/PathText";
import { Problem } from "../ui/states";
import { canWrite, useViewer } from "../viewer";
import { type Card, type Column, columnsOf } from "./columns";

const steps: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
// A field with a value of its own in each note would put hundreds of entries in hundreds of menus.
const mostMenuEntries = 30;

/** Cards in columns. Moving one sets its field, and the feed brings that to every window. */
export function Board({ cards, field, named }: { cards: Card[]; field: string; named: string[] }) {
  const writer = canWrite(useViewer());
  const [kept, setKept] = useState<string[]>([]);
  const [dragged, setDragged] = useState<Card>();
  const [over, setOver] = useState<string>();
  // A moved card is a new element in another column, so focus must follow it there.
  const [follow, setFollow] = useState<string>();
  const move = useAction(({ card, to }: { card: Card; to: Column }) => {
    const name = findField(card.fields, field)?.[0] ?? field;
    return hub.updateNotes([
      { setFields: { path: card.path, ...(to.label ? { set: { [name]: to.value } } : { unset: [name] }) } },
    ]);
  });

  const moving = move.isPending ? move.variables : undefined;
  const shown = cards.map((card) =>
    card.id === moving?.card.id ? { ...card, fields: { [field]: moving.to.value } } : card,
  );
  const columns = columnsOf(shown, field, named, kept);
  // A column that a move empties stays, so that the card can go back.
  const labels = columns.map(({ label }) => label);
  if (labels.length !== kept.length) setKept(labels);
  const nameOf = ({ label }: Column) => label || `No ${field}`;

  const send = (id: string, to: Column | undefined) => {
    const card = cards.find((each) => each.id === id);
    if (!card || !to || to.cards.some((each) => each.id === id)) return;
    setFollow(id);
    move.mutate({ card, to });
  };
  const onKey = (event: KeyboardEvent, card: Card, place: number) => {
    const step = steps[event.key];
    if (!writer || !event.shiftKey || !step) return;
    event.preventDefault();
    send(card.id, columns[place + step]);
  };
  const refocus = (link: HTMLElement | null) => {
    if (document.activeElement === document.body) link?.focus();
  };

  return (
    <>
      <Problem error={move.error} />
      <p className="unseen" role="status">
        {move.isSuccess && `Moved ${move.variables.card.title} to ${nameOf(move.variables.to)}`}
      </p>
      <div className="board">
        {columns.map((column, place) => (
          <section
            key={column.label}
            aria-label={nameOf(column)}
            className={column.label ? "column" : "column blank"}
            data-over={dragged && over === column.label}
            onDragOver={(event) => {
              if (!dragged) return;
              event.preventDefault();
              setOver(column.label);
            }}
            onDrop={(event) => {
              event.preventDefault();
              if (dragged) send(dragged.id, column);
              setDragged(undefined);
            }}
          >
            <h2>
              <bdi>{nameOf(column)}</bdi>
              <span className="count">{column.cards.length}</span>
            </h2>
            <ul>
              {column.cards.map((card) => (
                <li
                  key={card.id}
                  draggable={writer}
                  onDragStart={(event) => {
                    event.dataTransfer.setData("text/plain", card.path);
                    setDragged(card);
                  }}
                  onDragEnd={() => setDragged(undefined)}
                  onKeyDown={(event) => onKey(event, card, place)}
                >
                  <a href={noteHref(card.path)} draggable={false} ref={card.id === follow ? refocus : undefined}>
                    <bdi>{card.title}</bdi>
                  </a>
                  <small>
                    <PathText path={card.path} />
                  </small>
                  {writer && columns.length <= mostMenuEntries && (
                    <select
                      aria-label={`Move ${card.title}`}
                      value={place}
                      onChange={(event) => send(card.id, columns[Number(event.target.value)])}
                    >
                      {columns.map((to, index) => (
                        <option key={to.label} value={index}>
                          {nameOf(to)}
                        </option>
                      ))}
                    </select>
                  )}
                </li>
              ))}
            </ul>
          </section>
        ))}
      </div>
      {writer && (
        <p className="muted hint">
          Drag a card, use its menu, or focus it and press <kbd>Shift</kbd> with <kbd>←</kbd> or <kbd>→</kbd>.
        </p>
      )}
    </>
  );
}
