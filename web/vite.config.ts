import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vitest/config";

const hub = process.env.NOTEWIRE_URL ?? "http://127.0.0.1:8080";

// GraphiQL's style sheet holds 370 KB of inlined fonts. It gets the app's fonts instead.
const withoutInlinedFonts: Plugin = {
  name: "without-inlined-fonts",
  enforce: "pre",
  transform: (code, id) => (id.endsWith("graphiql/dist/style.css") ? code.replace(/@font-face\s*{[^}]*}/g, "") : null),
};

export default defineConfig(({ mode }) => ({
  plugins: [withoutInlinedFonts],
  resolve: { alias: { "@notewire/client": fileURLToPath(new URL("client/src/index.ts", import.meta.url)) } },
  html: { cspNonce: "CSP_NONCE" },
  build: {
    license: { fileName: "licenses.txt" },
    chunkSizeWarningLimit: 1200,
    rolldownOptions: {
      input: ["index.html", "graphiql.html"],
      // "use client" in libraries means nothing without server rendering.
      checks: { moduleLevelDirective: false },
      output: {
        // Libraries get chunks of their own, which stay the same when the app changes.
        codeSplitting: {
          groups: [
            { name: "react", test: /node_modules\/(react|react-dom|scheduler)\/|preload-helper/ },
            { name: "editor-libraries", test: /node_modules\/@(codemirror|lezer)\// },
            {
              name: "graphiql-libraries",
              test: /node_modules\/(?!@tanstack\/(react-)?query|lucide-react|diff|graphql-sse)/,
            },
          ],
        },
      },
    },
  },
  server: {
    proxy: Object.fromEntries(["/graphql", "/peer", "/signin", "/signout"].map((path) => [path, { target: hub }])),
  },
  test: {
    include: [mode === "timing" ? "test/timing.ts" : "test/**/*.test.ts"],
    globalSetup: "test/rig/setup.ts",
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    maxWorkers: 2,
  },
}));
