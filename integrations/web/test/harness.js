// Serves the built page and a signalling server on loopback, and opens the page in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { after, afterEach, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

/** @import { Browser, Page } from "playwright-core" */

const SITE = "http://127.0.0.1:8000";
export const SERVER = "ws://127.0.0.1:3536";
/** Chromium draws on the processor here, which is slow on a busy machine. */
const PATIENCE_MS = 120_000;
/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".json": "application/json",
  ".wasm": "application/wasm",
};

const scratch = mkdtempSync(join(tmpdir(), "rollgas-web-"));
/** @type {Browser} */
let browser;
/** @type {import("node:child_process").ChildProcess} */
let signalling;
/** @type {string[]} What no page should do: throw, panic, or reach for another host. */
let faults = [];

// The page is served from a folder, as it would be on a shared host.
const site = createServer(async (request, response) => {
  const name = request.url === "/demo/" ? "index.html" : basename(request.url ?? "");
  const body = await readFile(new URL(`../dist/${name}`, import.meta.url)).catch(() => null);
  const isFound = body && request.url?.startsWith("/demo/");
  response.writeHead(isFound ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" });
  response.end(isFound ? body : "");
});

/** @param {string} variable */
function program(variable) {
  return process.env[variable] ?? assert.fail(`$${variable} is not set; run integrations/web/check`);
}

before(async () => {
  signalling = spawn(program("MATCHBOX_SERVER"), [new URL(SERVER).host], { stdio: "ignore" });
  await once(site.listen(Number(new URL(SITE).port), "127.0.0.1"), "listening");
  const health = `${SERVER.replace("ws", "http")}/health`;
  await until("the signalling server is up", () => fetch(health).then(Boolean, () => false));
  browser = await chromium.launch({
    executablePath: program("CHROMIUM"),
    args: [
      "--allow-loopback-in-peer-connection",
      "--disable-features=WebRtcHideLocalIpsWithMdns",
      "--enable-unsafe-swiftshader",
    ],
  });
});

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  const seen = faults;
  faults = [];
  assert.deepEqual(seen, []);
});

after(async () => {
  signalling.kill();
  site.close();
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

/**
 * Opens the page as a new visitor, and waits until it has started.
 * @param {string} link A whole link, or only its fragment.
 * @param {object | string} config What the host has in config.json.
 * @param {number} scale Pixels to the point. Fewer are drawn sooner.
 */
export async function visit(link = "", config = {}, scale = 0.4) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 720 },
    deviceScaleFactor: scale,
    // Without these Chromium offers only the default route's address, and here there is none.
    permissions: ["camera", "microphone"],
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const body = typeof config === "string" ? config : JSON.stringify(config);
  await context.route("**/config.json", (route) => route.fulfill({ body }));
  const page = await context.newPage();
  const noteHost = (/** @type {string} */ url) => {
    if (!/^(blob:)?\w+:\/\/127\.0\.0\.1:/.test(url)) faults.push(`a request for ${url}`);
  };
  page.on("request", (request) => noteHost(request.url()));
  page.on("websocket", (socket) => noteHost(socket.url()));
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (message) => {
    if (/panicked|Content Security Policy/.test(message.text())) faults.push(message.text());
  });
  await page.addInitScript(() => {
    // Each connection's ICE servers are noted where a test can read them.
    window.RTCPeerConnection = class extends RTCPeerConnection {
      /** @param {RTCConfiguration} [configuration] */
      constructor(configuration) {
        super(configuration);
        const urls = this.getConfiguration().iceServers?.flatMap((server) => server.urls);
        document.body.dataset.iceServers = JSON.stringify(urls);
      }
    };
  });
  await page.goto(new URL(link, `${SITE}/demo/`).href);
  await until("the page starts", async () => {
    if ((await page.locator("#status").innerText()).includes("cannot start")) {
      assert.fail(await page.locator("#error").innerText());
    }
    return roomOf(page);
  });
  return page;
}

/**
 * @param {string} what
 * @param {() => Promise<unknown>} isDone
 * @param {number} patience In milliseconds.
 */
export async function until(what, isDone, patience = PATIENCE_MS) {
  for (const deadline = Date.now() + patience; !(await isDone()); await sleep(100)) {
    assert(Date.now() < deadline, `timed out before ${what}`);
    assert.deepEqual(faults, []);
  }
}

/** @param {Page} page */
export async function frameOf(page) {
  return Number(await page.locator("#status").getAttribute("data-frame"));
}

/** @param {Page} page */
export function roomOf(page) {
  return page.locator("#status").getAttribute("data-room");
}

/**
 * @param {Page} page
 * @param {number} frames
 */
export async function playOn(page, frames) {
  const end = (await frameOf(page)) + frames;
  await until(`frame ${end}`, async () => (await frameOf(page)) >= end);
}

/**
 * Downloads the page's replay, and gives its path.
 * @param {Page} page
 * @param {string} name
 */
export async function download(page, name) {
  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download the replay" }).click();
  await (await downloading).saveAs(join(scratch, name));
  return join(scratch, name);
}

/**
 * Has `rollgas replay` verify a duel, and gives its report and the rows of its input log.
 * @param {string} path
 */
export function verify(path) {
  const options = ["--game", "duel", "--json", "--export-inputs", `${path}.csv`];
  const report = execFileSync(program("ROLLGAS"), ["replay", path, ...options], { encoding: "utf8" });
  return { report: JSON.parse(report), log: readFileSync(`${path}.csv`, "utf8") };
}
