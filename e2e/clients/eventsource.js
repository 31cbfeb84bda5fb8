// Follows a hub with a plain EventSource, which has no code to resume, and prints each page.
import { EventSource } from "eventsource";

const url = new URL(process.argv[2]);
url.searchParams.set("token", process.env.TOKEN);
url.searchParams.set("query", "subscription { noteChanges { changes { event path } } }");

new EventSource(url).addEventListener("next", (event) => {
  console.log(JSON.stringify(JSON.parse(event.data).data.noteChanges));
});
