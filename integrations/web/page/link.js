// A link to the page. Its fields are in the fragment, which a browser does not send to the host.

/**
 * @typedef {object} Link
 * @property {string} [room]
 * @property {string} [game]
 * @property {string} [mode]
 * @property {string} [server]
 */

/** @returns {Link} The fields of the address that the page is at. */
export function readLink() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/**
 * Puts `link` in the address bar.
 * @param {Link} link
 */
export function showLink(link) {
  const url = new URL(location.href);
  url.hash = new URLSearchParams(Object.entries(link).filter(([, value]) => value)).toString();
  history.replaceState(null, "", url);
}

/** @returns {string} A name that nobody can guess, since whoever knows it can take the seat. */
export function newRoomName() {
  const bytes = crypto.getRandomValues(new Uint8Array(10));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
