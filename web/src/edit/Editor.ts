import { lazy } from "react";

/** The markdown editor. It is larger than the rest of the app, so it loads when first shown. */
export const Editor = lazy(() => import("./CodeMirror"));
