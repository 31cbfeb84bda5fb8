import type { Variables } from "@notewire/client";
import type { ReactNode } from "react";
import { hub } from "../hub";
import { DialogButton } from "./Dialog";

interface Props {
  verb: string;
  subject: string;
  mutation: string;
  variables: Variables;
  children: ReactNode;
}

/** A button for a mutation that cannot be undone. Its children say what will happen. */
export function Confirm({ verb, subject, mutation, variables, children }: Props) {
  const action = () => hub.request(mutation, variables);
  return (
    <DialogButton label={verb} look="quiet" title={`${verb} ${subject}?`} confirm={verb} danger action={action}>
      <p>{children}</p>
    </DialogButton>
  );
}
