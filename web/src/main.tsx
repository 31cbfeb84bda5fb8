import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { queries } from "./hub";
import { followLink } from "./route";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/views.css";
import "./styles/prose.css";
import "./styles/edit.css";

addEventListener("click", followLink);

createRoot(document.getElementById("root") ?? document.body).render(
  <QueryClientProvider client={queries}>
    <App />
  </QueryClientProvider>,
);
