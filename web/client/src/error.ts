const retryableCodes = ["NETWORK", "UNAVAILABLE", "KB_UNAVAILABLE", "TOO_MANY_STREAMS", "DISK_FULL"];

/** A refusal by the hub or, with the code `NETWORK`, a failure to reach it. */
export class HubError extends Error {
  override readonly name = "HubError";

  constructor(
    readonly code: string,
    message: string,
    /** The error's extensions, such as `actualHash` on a `CONFLICT`. */
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }

  /** Whether the same call may succeed later. */
  get retryable(): boolean {
    return retryableCodes.includes(this.code);
  }
}

/** The body of a GraphQL response, or of one event of a stream. */
export interface Result {
  data?: unknown;
  errors?: readonly { message: string; extensions?: Record<string, unknown> }[];
}

/** Returns a result's data, or throws its first error. */
export function dataOf(result: Result): unknown {
  const [error] = result.errors ?? [];
  if (!error) return result.data;
  const code = error.extensions?.code;
  throw new HubError(typeof code === "string" ? code : "BAD_INPUT", error.message, error.extensions);
}

/** Reads a response, which may be a proxy's error page and not the hub's. */
export async function readResponse(response: Response): Promise<unknown> {
  const result = (await response.json().catch(() => null)) as Result | null;
  if (result?.errors?.length || result?.data) return dataOf(result);
  const { status } = response;
  const passing = response.ok || status >= 500 || status === 408 || status === 429;
  const code = status === 401 ? "UNAUTHENTICATED" : passing ? "NETWORK" : "BAD_RESPONSE";
  throw new HubError(code, `the hub gave no GraphQL answer (HTTP ${status}); check that it is running at this URL`);
}

/** Names a failure of the connection itself. */
export function networkError(cause: unknown): HubError {
  if (cause instanceof HubError) return cause;
  return new HubError("NETWORK", "the hub cannot be reached; check the connection and try again", { cause });
}
