import { useSyncExternalStore } from "react";

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const minuteMs = 60_000;

function everyTick(listener: () => void) {
  const timer = setInterval(listener, minuteMs / 2);
  return () => clearInterval(timer);
}

function describe(at: Date): string {
  const minutes = Math.trunc((at.getTime() - Date.now()) / minuteMs);
  if (minutes === 0) return "just now";
  if (Math.abs(minutes) < 60) return relative.format(minutes, "minute");
  if (Math.abs(minutes) < 24 * 60) return relative.format(Math.trunc(minutes / 60), "hour");
  return at.toLocaleDateString(undefined, { dateStyle: "medium" });
}

/** An instant, in words that stay true as time passes. */
export function Time({ at }: { at: string }) {
  const date = new Date(at);
  const words = useSyncExternalStore(everyTick, () => describe(date));
  return (
    <time dateTime={at} title={date.toLocaleString()}>
      {words}
    </time>
  );
}

/** A count with its noun. */
export const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
