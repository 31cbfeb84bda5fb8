import type { Fetcher, FetcherParams, Observable } from "@graphiql/toolkit";
import { type ExecutionResult, getOperationAST, OperationTypeNode, parse } from "graphql";
import { createClient, NetworkError } from "graphql-sse";

// GraphiQL's own idea of the operation lags a moment behind the editor.
function operationOf({ query, operationName }: FetcherParams) {
  try {
    const document = parse(query);
    return getOperationAST(document) ?? getOperationAST(document, operationName);
  } catch {
    // The hub reports the syntax error.
    return undefined;
  }
}

/** Streams subscriptions through graphql-sse, and posts everything else. */
export const fetcherFor =
  (url: string): Fetcher =>
  async (request, options) => {
    const headers = options?.headers;
    const operation = operationOf(request);
    if (operation) request = { ...request, operationName: operation.name?.value };
    if (operation?.operation !== OperationTypeNode.SUBSCRIPTION) {
      const response = await fetch(url, {
        method: "POST",
        headers: { "Content-Type": "application/json", ...headers },
        body: JSON.stringify(request),
      });
      return (await response.json()) as ExecutionResult;
    }
    // A silent retry would skip the changes in between, so an ended stream is shown as ended.
    const client = createClient({ url, headers, retryAttempts: 0 });
    return {
      subscribe: (observer: {
        next: (result: ExecutionResult) => void;
        error: (error: unknown) => void;
        complete: () => void;
      }) => ({
        unsubscribe: client.subscribe(
          {
            query: request.query,
            operationName: request.operationName ?? undefined,
            variables: request.variables as Record<string, unknown>,
          },
          {
            next: (result) => observer.next(result as ExecutionResult),
            complete: observer.complete,
            error(error) {
              const refusal = error instanceof NetworkError ? (error.response as Response | undefined) : undefined;
              if (!refusal) observer.error(error);
              // The body says why.
              else
                refusal
                  .json()
                  .then(observer.next)
                  .then(observer.complete, () => observer.error(error));
            },
          },
        ),
      }),
    } as Observable<ExecutionResult>;
  };
