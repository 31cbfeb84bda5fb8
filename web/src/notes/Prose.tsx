import { useLayoutEffect, useRef } from "react";
import { useRoute } from "../route";
import { directionOf } from "./direction";

// The policy lets no picture load from another host, and a hub holds no attachments.
function standIn(image: HTMLImageElement): HTMLElement {
  const source = image.getAttribute("src") ?? "";
  const linked = /^https?:\/\//i.test(source) && !image.closest("a");
  const element = document.createElement(linked ? "a" : "span");
  if (linked) element.setAttribute("href", source);
  element.className = "attachment";
  element.textContent = image.alt || source.split("/").pop() || "Picture";
  return element;
}

function adaptLink(link: HTMLAnchorElement, kb?: string) {
  const target = link.getAttribute("href") ?? "";
  if (target.startsWith("/n/")) {
    const url = new URL(target, location.origin);
    if (kb) url.searchParams.set("kb", kb);
    link.href = url.href;
  } else if (!target.startsWith("#")) {
    link.target = "_blank";
    link.rel = "noopener noreferrer";
  }
}

/** Readies the hub's sanitised HTML for the page. In a template, nothing loads meanwhile. */
function prepare(html: string, title: string, kb?: string): DocumentFragment {
  const template = document.createElement("template");
  template.innerHTML = html;
  const { content } = template;
  const first = content.firstElementChild;
  // The view shows the title already. Links to that heading still need its id.
  if (first?.tagName === "H1" && first.textContent.trim() === title) {
    first.replaceWith(Object.assign(document.createElement("span"), { id: first.id }));
  }
  for (const image of content.querySelectorAll<HTMLImageElement>("img:not([src^='data:'])"))
    image.replaceWith(standIn(image));
  for (const link of content.querySelectorAll("a")) adaptLink(link, kb);
  for (const box of content.querySelectorAll("input")) box.ariaLabel = box.checked ? "Done" : "To do";
  // What scrolls must be within the keyboard's reach.
  for (const wide of content.querySelectorAll<HTMLElement>("pre, table")) wide.tabIndex = 0;
  for (const block of content.querySelectorAll<HTMLElement>(
    "p, ul, ol, table, blockquote, .callout, h1, h2, h3, h4, h5, h6",
  )) {
    const direction = directionOf(block.textContent);
    if (direction) block.dir = direction;
  }
  return content;
}

/** A rendered note. */
export function Prose({ html, title }: { html: string; title: string }) {
  const { kb, fragment } = useRoute();
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => body.current?.replaceChildren(prepare(html, title, kb)), [html, title, kb]);
  useLayoutEffect(() => {
    // Not returned: Chromium gives a promise here, which React would call as a clean-up.
    if (fragment) document.getElementById(fragment)?.scrollIntoView();
  }, [fragment]);
  return <div className="prose" ref={body} />;
}
