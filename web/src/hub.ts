import { Client, type Change, HubError, type Variables } from "@notewire/client";
import { QueryCache, QueryClient, useMutation, useQuery } from "@tanstack/react-query";

/** The hub that served this page. The session cookie says who is calling. */
export const hub = new Client({ url: location.origin });

/** Says whether a change can alter what a query returned. */
export type Concerns = (change: Change) => boolean;

/** For a result that any change can alter. */
export const anyChange: Concerns = () => true;

declare module "@tanstack/react-query" {
  interface Register {
    queryMeta: { concerns?: Concerns };
  }
}

/** Every answer that the app holds. The feed, not a timer, says when one is out of date. */
export const queries = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Infinity, gcTime: 60_000, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({
    onError(error, query) {
      if (hasCode(error, "UNAUTHENTICATED") && query.queryKey[0] !== "viewer") void recheckViewer();
    },
  }),
});

/** Whether the hub refused with this code. */
export const hasCode = (error: unknown, code: string) => error instanceof HubError && error.code === code;

/** Asks again who the caller is. */
export const recheckViewer = () => queries.invalidateQueries({ queryKey: ["viewer"] });

/** Runs a query about notes, and again after each change that concerns it. */
export function useLive<Data>(query: string, variables: Variables, concerns = anyChange) {
  return useQuery({
    queryKey: [query, variables],
    queryFn: ({ signal }) => hub.request<Data>(query, variables, signal),
    meta: { concerns },
  });
}

/** Runs a query about what the feed does not report, such as users, every few seconds while it is shown. */
export function usePolled<Data>(query: string, variables: Variables = {}, concerns?: Concerns) {
  return useQuery({
    queryKey: [query, variables],
    queryFn: ({ signal }) => hub.request<Data>(query, variables, signal),
    staleTime: 0,
    refetchInterval: 4000,
    meta: { concerns },
  });
}

/** A write. Whether it works or is refused, the views are fresh by the time that it has settled. */
export function useAction<Input = void, Output = unknown>(action: (input: Input) => Promise<Output>) {
  return useMutation({ mutationFn: action, onSettled: () => queries.invalidateQueries() });
}
