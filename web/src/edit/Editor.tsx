import { useQuery } from "@tanstack/react-query";
import type { ComponentProps } from "react";
import { Loading } from "../ui/states";
import type CodeMirror from "./CodeMirror";

/**
 * The markdown editor. It is larger than the rest of the app, so it loads when first shown. `lazy` would do that too,
 * but React then keeps the fallback up for 300 ms however soon the code arrives.
 */
export function Editor(props: ComponentProps<typeof CodeMirror>) {
  const { data: code } = useQuery({
    queryKey: ["editor"],
    queryFn: () => import("./CodeMirror"),
    gcTime: Infinity,
    throwOnError: true,
  });
  return code ? <code.default {...props} /> : <Loading />;
}
