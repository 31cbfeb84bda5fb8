import { HubError } from "./error.js";

/** How a follower is doing: on a stream, on long-polls, or waiting to try again. */
export type Status = "live" | "polling" | "retrying";

/** Options of anything that follows the hub. */
export interface FollowOptions {
  /** Ends the iteration, without an error. */
  signal?: AbortSignal;
  /** Called when the status changes, and with the cause on each failure. */
  onStatus?: (status: Status, error?: HubError) => void;
}

const firstDelayMs = 250;
const longestDelayMs = 10_000;

/** Decides whether and when a follower tries again, and reports its status. */
export class Retry {
  private failures = 0;
  private status?: Status;

  constructor(private readonly options: FollowOptions) {}

  get stopped(): boolean {
    return this.options.signal?.aborted ?? false;
  }

  succeeded(status: Status): void {
    this.failures = 0;
    if (status !== this.status) this.options.onStatus?.(status);
    this.status = status;
  }

  /** Waits for the next attempt, or throws an error that no attempt would cure. */
  async failed(error: unknown): Promise<void> {
    if (this.stopped) return;
    if (!(error instanceof HubError)) throw error;
    // A token that ends under an open stream earns one more attempt, which asks for a new token.
    const tokenEnded = error.code === "UNAUTHENTICATED" && this.status !== undefined && this.failures === 0;
    if (!error.retryable && !tokenEnded) throw error;
    this.status = "retrying";
    this.options.onStatus?.("retrying", error);
    // Jitter keeps a restarted hub from meeting all of its clients at once.
    const delay = Math.min(firstDelayMs * 2 ** this.failures++, longestDelayMs) * (0.5 + Math.random() / 2);
    await pause(delay, this.options.signal);
  }
}

function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", done);
      resolve();
    };
    const timer = setTimeout(done, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", done);
  });
}
