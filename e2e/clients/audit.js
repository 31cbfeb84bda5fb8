// Runs the GraphQL over HTTP audit against a URL, and prints one result a line.
import { auditServer } from "graphql-http";

for (const { name, status, reason } of await auditServer({ url: process.argv[2] })) {
  console.log(JSON.stringify({ name, status, reason }));
}
