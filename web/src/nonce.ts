/** Lets a library add style elements under the page's Content-Security-Policy. */
export const nonce = document.querySelector<HTMLMetaElement>("meta[property=csp-nonce]")?.nonce ?? "";
