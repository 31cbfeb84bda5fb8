export { Client, type ClientOptions } from "./client.js";
export { Copy, type SavedCopy } from "./copy.js";
export { HubError } from "./error.js";
export type { FeedOptions, PageOptions } from "./feed.js";
export type { FollowOptions, Status } from "./retry.js";
export type * from "./schema.js";
