import { Client } from "@notewire/client";
import { setNonce } from "get-nonce";
import { GraphiQL } from "graphiql";
import "graphiql/style.css";
import { createRoot } from "react-dom/client";
import { nonce } from "../nonce";
import { examples, peerExamples } from "./examples";
import { fetcherFor } from "./fetcher";
import "./graphiql.css";

setNonce(nonce);

const peer = new URLSearchParams(location.search).get("schema") === "peer";
const admin = await new Client({ url: location.origin })
  .request<{ viewer: { access: { all: boolean } } }>("query Admin { viewer { access { all } } }")
  .then(
    ({ viewer }) => viewer.access.all,
    () => false,
  );

// The peer schema's tabs are not kept, so that they never take the place of the main schema's.
const forgetful = {
  getItem: () => null,
  setItem: () => undefined,
  removeItem: () => undefined,
  clear: () => undefined,
  length: 0,
};

createRoot(document.getElementById("root") ?? document.body).render(
  <GraphiQL
    fetcher={fetcherFor(peer ? "/peer/schema" : "/graphql")}
    defaultTabs={peer ? peerExamples : examples}
    storage={peer ? forgetful : undefined}
  >
    <GraphiQL.Logo>
      {admin && (peer ? <a href="/graphiql">Main schema</a> : <a href="/graphiql?schema=peer">Peer schema</a>)}
      <a href="/">Notewire</a>
    </GraphiQL.Logo>
  </GraphiQL>,
);
