// The controls around the demo's window: replay files and rooms.

import { NO_CONFIG, loadConfig } from "./config.js";
import { newRoomName, readLink, showLink } from "./link.js";
import init, { Demo } from "./rollgas_web.js";

/** @import { Config } from "./config.js" */

const DEFAULT_GAME = "duel";
const REFRESH_MS = 100;
/** A larger file is not read, since the page's memory never shrinks. */
const MAX_REPLAY_MIB = 64;

const stage = element("stage", HTMLCanvasElement);
const controls = element("controls", HTMLFieldSetElement);
const errorLine = element("error", HTMLElement);
const statusLine = element("status", HTMLElement);
const picker = element("file", HTMLInputElement);
const downloadButton = element("download", HTMLButtonElement);
const createForm = element("create", HTMLFormElement);
const serverField = element("server", HTMLInputElement);
const roomPanel = element("room", HTMLElement);
const linkField = element("link", HTMLInputElement);

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/** @param {unknown} error */
function showError(error) {
  errorLine.textContent = error instanceof Error ? error.message : String(error);
}

/**
 * Makes a listener that shows the error of `action`, and gives the keyboard back to the game.
 * @param {() => void | Promise<void>} action
 * @returns {(event: Event) => Promise<void>}
 */
function listener(action) {
  return async (event) => {
    if (event.type === "submit") event.preventDefault();
    errorLine.textContent = "";
    stage.focus();
    try {
      await action();
    } catch (error) {
      showError(error);
    }
  };
}

/** @param {Demo} demo */
function statusOf(demo) {
  const status = demo.status();
  const { game, mode, frame, room, seat, error, verification } = status;
  status.free();
  return { game, mode, frame, room, seat, error, verification };
}

/** @param {Demo} demo */
async function openReplay(demo) {
  const file = picker.files?.[0];
  // Otherwise choosing the same file again would be no change.
  picker.value = "";
  if (!file) return;
  if (file.size > MAX_REPLAY_MIB * 2 ** 20) {
    throw new Error(`cannot play \`${file.name}\`: it is over ${MAX_REPLAY_MIB} MiB`);
  }
  demo.openReplay(file.name, new Uint8Array(await file.arrayBuffer()));
}

/** @param {Demo} demo */
function downloadReplay(demo) {
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob([new Uint8Array(demo.replay())]));
  anchor.download = "match.replay";
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

/**
 * @param {Demo} demo
 * @param {Config} config
 * @param {string} room
 */
function enterRoom(demo, config, room) {
  // The host's server comes first, so that a link cannot send its visitors elsewhere.
  const server = config.server || serverField.value.trim();
  if (!server) throw new Error("neither the link nor config.json names a signalling server");
  demo.enterRoom(server, room, config.iceServers, config.turnUser, config.turnPassword);
  const { game, mode } = statusOf(demo);
  showLink({ room, game, mode, server: config.server ? undefined : server });
  linkField.value = location.href;
}

/**
 * Brings the controls up to date.
 * @param {Demo} demo
 */
function refresh(demo) {
  const { frame, room, seat, error, verification } = statusOf(demo);
  /** @type {Record<string, string>} */
  const words = {
    connecting: "Reaching the signalling server…",
    waiting: "Send the link to the other player.",
    playing: `Online, as player ${seat}.`,
    finished: "The match is over.",
  };
  const text = words[room] ?? verification ?? "";
  // A screen reader speaks every write.
  if (statusLine.textContent !== text) statusLine.textContent = text;
  Object.assign(statusLine.dataset, { room, frame: frame ?? "" });
  downloadButton.disabled = frame === undefined;
  createForm.hidden = room !== "outside";
  const hasLeft = room === "outside" && !roomPanel.hidden;
  roomPanel.hidden = room === "outside";
  if (room === "outside" && readLink().room !== undefined && (hasLeft || error)) {
    // A reload should not enter that room again.
    showLink({ ...readLink(), room: undefined });
    if (error) showError(error);
  }
}

/**
 * Keeps a room going while the tab is hidden, as it is when its owner goes to send the link.
 * @param {Demo} demo
 */
function advanceWhileHidden(demo) {
  /** @type {Worker | undefined} */
  let ticker;
  const follow = () => {
    ticker?.terminate();
    if (!document.hidden || statusOf(demo).room === "outside") return;
    let before = performance.now();
    ticker = new Worker("ticker.js");
    ticker.onmessage = () => {
      const now = performance.now();
      demo.advanceUnseen((now - before) / 1000);
      before = now;
    };
  };
  document.addEventListener("visibilitychange", follow);
  follow();
}

async function main() {
  let link = readLink();
  const configuring = loadConfig().catch((error) => (showError(error), NO_CONFIG));
  await init();
  const config = await configuring;
  const demo = await Demo.start(stage, link.game ?? DEFAULT_GAME, link.mode).catch((error) => {
    showError(error);
    link = {};
    return Demo.start(stage, DEFAULT_GAME);
  });

  element("server-label", HTMLElement).hidden = serverField.disabled = config.server !== "";
  serverField.value = link.server ?? "";
  element("open", HTMLElement).onclick = listener(() => picker.click());
  element("leave", HTMLElement).onclick = listener(() => demo.leaveRoom());
  picker.onchange = listener(() => openReplay(demo));
  downloadButton.onclick = listener(() => downloadReplay(demo));
  createForm.onsubmit = listener(() => enterRoom(demo, config, newRoomName()));
  linkField.onfocus = () => linkField.select();
  // Leaving says goodbye, so that the other player need not wait for a timeout.
  addEventListener("pagehide", () => demo.leaveRoom());
  addEventListener("hashchange", () => location.reload());

  try {
    if (link.room !== undefined) enterRoom(demo, config, link.room);
  } catch (error) {
    showError(error);
  }
  advanceWhileHidden(demo);
  setInterval(() => {
    try {
      refresh(demo);
    } catch (error) {
      showError(error);
    }
  }, REFRESH_MS);
  controls.disabled = false;
  stage.focus();
}

main().catch((error) => {
  statusLine.textContent = "The demo cannot start. It needs WebAssembly and WebGL.";
  showError(error);
});
