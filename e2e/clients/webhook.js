// Verifies one call, given as JSON on standard input, and prints its message's type.
import { json } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";

const { body, headers } = await json(process.stdin);
console.log(new Webhook(process.env.SECRET).verify(body, headers).type);
