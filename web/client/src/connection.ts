import { createClient } from "graphql-sse";
import { dataOf, HubError, networkError, readResponse } from "./error.js";
import type { Variables } from "./schema.js";

/** Where a hub is, and how to prove who is calling. */
export interface ClientOptions {
  /** The hub's address, such as `https://notes.example.org`. */
  url: string;
  /** A credential, or a function that is called for one at first and whenever the hub refuses the last. Without it, the hub's own pages use their cookie. */
  token?: string | (() => string | Promise<string>);
  /** How long a stream may take to send its first event. The default is 5,000. */
  readyTimeoutMs?: number;
}

// The hub sends a heartbeat every 15 s, so a longer silence is a dead connection.
const silenceLimitMs = 45_000;

/** The first event of a stream did not come: most likely a proxy buffers it. */
export class NotReadyError extends HubError {
  constructor() {
    super("NETWORK", "the stream sent no first event; turn off response buffering in the proxy");
  }
}

/** Single attempts at a request or a stream. Only a refused token is tried again here. */
export class Connection {
  private readonly endpoint: string;
  private token?: Promise<string>;

  constructor(private readonly options: ClientOptions) {
    this.endpoint = `${options.url.replace(/\/+$/, "")}/graphql`;
  }

  async request<Data>(query: string, variables?: Variables, signal?: AbortSignal): Promise<Data> {
    const headers = { "Content-Type": "application/json", Accept: "application/json" };
    const response = await this.post({ headers, body: JSON.stringify({ query, variables }), signal });
    return (await readResponse(response)) as Data;
  }

  async *stream<Data>(query: string, variables: Variables, signal?: AbortSignal): AsyncGenerator<Data> {
    const attempt = new AbortController();
    const stop = signal ? AbortSignal.any([signal, attempt.signal]) : attempt.signal;
    // graphql-sse wraps whatever its fetch throws, so the cause is kept as the abort's reason.
    const fail = (error: unknown): never => {
      attempt.abort(networkError(error));
      throw error;
    };
    const ready = setTimeout(() => attempt.abort(new NotReadyError()), this.options.readyTimeoutMs ?? 5000);
    let silence: ReturnType<typeof setTimeout> | undefined;
    const watchdog = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        clearTimeout(silence);
        silence = setTimeout(() => attempt.abort(networkError("the stream fell silent")), silenceLimitMs);
        controller.enqueue(chunk);
      },
      // graphql-sse overlooks an end that comes while it is handing out an event.
      flush: (controller) => controller.error(new Error("the stream ended")),
    });
    const open = async (init: RequestInit) => {
      const response = await this.post({ ...init, signal: stop });
      if (response.body && response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
        return new Response(response.body.pipeThrough(watchdog));
      }
      await readResponse(response);
      throw new HubError("BAD_RESPONSE", "the hub answered with no stream; send a subscription");
    };
    const fetchFn = (_url: string, init: RequestInit) => open(init).catch(fail);
    const sse = createClient({ url: this.endpoint, retryAttempts: 0, fetchFn });
    try {
      for await (const result of sse.iterate({ query, variables })) {
        clearTimeout(ready);
        yield dataOf(result) as Data;
      }
    } catch (error) {
      throw error instanceof HubError ? error : networkError(attempt.signal.reason ?? error);
    } finally {
      clearTimeout(ready);
      clearTimeout(silence);
      attempt.abort();
    }
  }

  private async post(init: RequestInit): Promise<Response> {
    const { token } = this.options;
    if (typeof token !== "function") return this.send(init, token);
    const used = this.currentToken(token);
    const response = await this.send(init, await used);
    if (response.status !== 401) return response;
    await response.body?.cancel();
    // Calls that were refused together share one refresh.
    if (this.token === used) this.token = undefined;
    return this.send(init, await this.currentToken(token));
  }

  private currentToken(mint: () => string | Promise<string>): Promise<string> {
    return (this.token ??= Promise.resolve()
      .then(mint)
      .catch((error: unknown) => {
        this.token = undefined;
        throw networkError(error);
      }));
  }

  private async send(init: RequestInit, token?: string): Promise<Response> {
    const headers = new Headers(init.headers);
    if (token) headers.set("Authorization", `Bearer ${token}`);
    try {
      return await fetch(this.endpoint, { ...init, method: "POST", headers });
    } catch (error) {
      throw networkError(init.signal?.reason ?? error);
    }
  }
}
