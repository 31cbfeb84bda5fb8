import { KeyRound, TriangleAlert } from "lucide-react";
import { Title } from "../ui/Page";
import { Empty } from "../ui/states";

/** Says why a sign-in link did nothing. */
export const FailedLink = () => (
  <div className="notice warning" role="alert">
    <TriangleAlert />
    <p>That sign-in link has been used or has expired. Each works once, within a day.</p>
  </div>
);

/** Tells a visitor how to get in. */
export function SignIn() {
  return (
    <Empty icon={KeyRound} title="Sign in with a link">
      <Title text="Sign in" />
      <p>
        There are no passwords here. Ask an admin for a one-time link or, on the machine that runs this hub, make your
        own:
      </p>
      <pre>notewire user link admin</pre>
      <p>A new hub prints such a link when it starts.</p>
    </Empty>
  );
}
