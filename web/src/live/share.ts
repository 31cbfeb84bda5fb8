/**
 * Runs `lead` in one visible tab at a time, and gives what it posts to every tab. Browsers allow six HTTP/1.1
 * connections to a host, so a stream for each tab would freeze the site. Hidden tabs never lead, since a browser may
 * suspend them. Returns the function that leaves.
 */
export function share<Message>(
  name: string,
  lead: (post: (message: Message) => void, signal: AbortSignal) => Promise<void>,
  receive: (message: Message) => void,
  /** What a leader tells a tab that has just joined. */
  greeting: () => Message,
): () => void {
  // Plain HTTP away from localhost has no Web Locks. There, each visible tab has its own stream.
  const channel = isSecureContext ? new BroadcastChannel(name) : undefined;
  let turn = new AbortController();
  let leading = false;

  const run = async (signal: AbortSignal) => {
    leading = true;
    await lead((message) => {
      if (signal.aborted) return;
      receive(message);
      channel?.postMessage(message);
    }, signal);
    leading = false;
  };
  const contend = () => {
    turn.abort();
    if (document.hidden) return;
    const { signal } = (turn = new AbortController());
    const led = channel ? navigator.locks.request(name, { signal }, () => run(signal)) : run(signal);
    led.catch((error: unknown) => {
      if (!signal.aborted) reportError(error);
    });
  };

  channel?.addEventListener("message", ({ data }: MessageEvent<Message | "hello">) => {
    if (data !== "hello") receive(data);
    else if (leading) channel.postMessage(greeting());
  });
  channel?.postMessage("hello");
  document.addEventListener("visibilitychange", contend);
  contend();
  return () => {
    document.removeEventListener("visibilitychange", contend);
    turn.abort();
    channel?.close();
  };
}
