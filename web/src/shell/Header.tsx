import { Menu, Search } from "lucide-react";
import { useEffect, useRef } from "react";
import icon from "../icon.svg";
import { useFeed } from "../live/feed";
import { href } from "../paths";
import { navigate, useRoute } from "../route";
import { sentence } from "../ui/states";

const statuses = {
  connecting: ["Connecting", "Connecting to the hub."],
  live: ["Live", "Changes appear as they happen."],
  polling: ["Polling", "Something on the way holds streams back, so changes come by long-poll."],
  retrying: ["Reconnecting", "Nothing will be missed."],
} as const;

function Connection({ kb }: { kb?: string }) {
  const { status, problem } = useFeed(kb);
  const [label, meaning] = statuses[status];
  return (
    <span className="connection" role="status" data-status={status} title={problem ? sentence(problem) : meaning}>
      {label}
    </span>
  );
}

function SearchBox() {
  const { view, params, kb } = useRoute();
  const input = useRef<HTMLInputElement>(null);
  const searching = view === "search";
  const asked = searching ? (params.get("q") ?? "") : "";
  // The box leads while it is typed in, and follows the address otherwise.
  useEffect(() => {
    if (input.current && input.current.value !== asked) input.current.value = asked;
  }, [asked]);
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const typing =
        event.target instanceof Element && event.target.closest("input, textarea, select, [contenteditable]");
      if (event.key !== "/" || typing || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      input.current?.focus();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return (
    <form
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        document.querySelector<HTMLElement>(".hits a")?.focus();
      }}
    >
      <Search />
      <input
        ref={input}
        type="search"
        dir="auto"
        aria-label="Search notes"
        placeholder={kb ? `Search ${kb} and this hub` : "Search"}
        onChange={(event) => navigate(href("/search", { q: event.target.value, kb }), searching ? "replace" : "push")}
      />
      <kbd aria-hidden>/</kbd>
    </form>
  );
}

/** The product's mark and name. */
export const Brand = () => (
  <a className="brand" href="/" aria-label="Notewire">
    <img src={icon} alt="" />
    <span>Notewire</span>
  </a>
);

/** The bar at the top. */
export function Header({ menuOpen, onMenu }: { menuOpen: boolean; onMenu: () => void }) {
  const { kb } = useRoute();
  return (
    <header className="top">
      <a className="skip" href="#content">
        Skip to content
      </a>
      <button
        className="quiet menu"
        aria-label="Menu"
        aria-controls="sidebar"
        aria-expanded={menuOpen}
        onClick={onMenu}
      >
        <Menu />
      </button>
      <Brand />
      <SearchBox />
      <Connection kb={kb} />
    </header>
  );
}
