import { hub, useAction, usePolled } from "../hub";
import { DialogButton } from "../ui/Dialog";
import { SectionHead } from "../ui/Page";
import { Problem } from "../ui/states";

const MUTED = `query Muted { mutedSenders }`;
const MUTE = `mutation Mute($name: String!) { muteSender(name: $name) }`;
const UNMUTE = `mutation Unmute($name: String!) { unmuteSender(name: $name) }`;

/** Says whose watch sent a fire, and offers to hear no more from them. */
export function Sender({ name }: { name: string }) {
  const mute = () => hub.request(MUTE, { name });
  return (
    <>
      <small>
        from <bdi>{name}</bdi>
      </small>
      <DialogButton label="Mute" look="quiet" title={`Mute ${name}?`} confirm="Mute" action={mute}>
        <p>What their watches have sent you is hidden, and nothing more arrives until you unmute them.</p>
      </DialogButton>
    </>
  );
}

/** The senders that the caller has muted, if there are any. */
export function MutedSenders() {
  const names = usePolled<{ mutedSenders: string[] }>(MUTED).data?.mutedSenders;
  const unmute = useAction((name: string) => hub.request(UNMUTE, { name }));
  if (!names?.length) return null;
  return (
    <section aria-label="Muted">
      <SectionHead title="Muted" lead="Their watches do not reach your inbox." />
      <Problem error={unmute.error} />
      <div className="actions">
        {names.map((name) => (
          <button key={name} onClick={() => unmute.mutate(name)}>
            Unmute <bdi>{name}</bdi>
          </button>
        ))}
      </div>
    </section>
  );
}
