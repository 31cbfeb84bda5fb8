import { useMemo, useSyncExternalStore } from "react";
import { decode } from "./paths";

/** The address, taken apart: /VIEW/PATH?PARAMS#FRAGMENT. */
export interface Route {
  view: string;
  path: string;
  params: URLSearchParams;
  fragment: string;
  kb?: string;
}

function subscribe(listener: () => void) {
  addEventListener("popstate", listener);
  return () => removeEventListener("popstate", listener);
}

/** The present address. */
export function useRoute(): Route {
  const address = useSyncExternalStore(subscribe, () => location.href);
  return useMemo(() => {
    const url = new URL(address);
    const [, view = "", ...rest] = url.pathname.split("/");
    const params = url.searchParams;
    return {
      view,
      path: decode(rest.join("/")),
      params,
      fragment: decode(url.hash.slice(1)),
      kb: params.get("kb") || undefined,
    };
  }, [address]);
}

/** Shows another view without loading the page again. */
export function navigate(to: string, how: "push" | "replace" = "push"): void {
  history[`${how}State`](null, "", to);
  if (how === "push") scrollTo(0, 0);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Handles plain clicks on links within the app, those in rendered notes too. */
export function followLink(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!link || modified || event.defaultPrevented || link.target || link.origin !== location.origin) return;
  if (link.getAttribute("href")?.startsWith("#")) return;
  event.preventDefault();
  navigate(link.href);
}
