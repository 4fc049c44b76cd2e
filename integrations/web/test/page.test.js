// The built page, used as a visitor would use it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { SERVER, download, frameOf, playOn, roomOf, until, verify, visit } from "./harness.js";

/** @import { Page } from "playwright-core" */

/** A duel lasts up to two minutes at full speed, and a busy machine plays it far slower. */
const DUEL_MS = 900_000;

/**
 * @param {Page} page
 * @param {string | RegExp} text
 */
function errorShown(page, text) {
  return page.getByRole("alert").filter({ hasText: text }).waitFor();
}

/**
 * @param {Page} page
 * @param {Parameters<import("playwright-core").FileChooser["setFiles"]>[0]} file
 */
async function openReplay(page, file) {
  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Open a replay" }).click();
  await (await choosing).setFiles(file);
}

/**
 * Creates a room, and gives its link.
 * @param {Page} page
 */
async function createRoom(page) {
  await page.getByRole("button", { name: "Create a room" }).click();
  await until("the room is open", async () => (await roomOf(page)) === "waiting");
  return page.getByLabel("Room's link").inputValue();
}

/**
 * @param {Page[]} pages
 * @param {string} room
 */
async function areAll(pages, room) {
  return (await Promise.all(pages.map(roomOf))).every((it) => it === room);
}

/**
 * Holds the key that walks towards the other player, and gives this page's seat.
 * @param {Page} page
 */
async function walkIn(page) {
  const seat = Number((await page.getByRole("status").innerText()).match(/player (\d)/)?.[1]);
  await page.keyboard.down(seat === 0 ? "d" : "a");
  return seat;
}

test("keys play against the bot, and the match's replay opens again", async () => {
  const page = await visit();
  await playOn(page, 90);
  const pressedAfter = await frameOf(page);
  for (const key of ["s", "i", "o"]) await page.keyboard.down(key);
  await playOn(page, 60);
  for (const key of ["s", "i", "o"]) await page.keyboard.up(key);
  await playOn(page, 240);

  const path = await download(page, "bot.replay");
  const { report, log } = verify(path);
  assert.equal(report.verified, true);
  const rows = log.trim().split("\n").map((line) => line.split(","));
  const own = rows.filter(([, player]) => player === "0");
  const isIdle = (/** @type {string[]} */ row) => row.slice(2).every((it) => ["", "0"].includes(it));
  // S is down, and I and O are the game's fifth and sixth buttons.
  const held = own.find((row) => /^Block.Partner$/.test(row[4]) && row[6] === "down");
  assert(held && Number(held[0]) >= pressedAfter, log);
  // The three keys may come up on different frames. After that only the other player's bot acts.
  const released = own.find((row) => Number(row[0]) > Number(held[0]) && isIdle(row));
  const acting = rows.filter((row) => Number(row[0]) > Number(released?.[0]) && !isIdle(row));
  assert.deepEqual(new Set(acting.map(([, player]) => player)), new Set(["1"]));

  await openReplay(page, { name: "<b>x.replay", mimeType: "text/plain", buffer: Buffer.from("no") });
  await errorShown(page, "cannot play `<b>x.replay`");
  await openReplay(page, path);
  await page.getByRole("status").filter({ hasText: /^Verified$/ }).waitFor();
  await until("the replay has played", async () => (await frameOf(page)) === report.frames);
  assert.equal(verify(await download(page, "again.replay")).report.checksum, report.checksum);
});

test("two pages finish a duel by a room's link, and rollgas verifies its replay", async () => {
  const host = await visit();
  await host.getByLabel("Signalling server").fill(SERVER);
  const link = await createRoom(host);
  const guest = await visit(link);
  const pages = [host, guest];
  await until("the match starts", () => areAll(pages, "playing"));
  const seat = await walkIn(host);

  // The host hits. The guest only crouches now and then, so the host must win.
  const fight = async () => {
    await Promise.all([host.keyboard.press("l"), guest.keyboard.press("s")]);
    return areAll(pages, "finished");
  };
  await until("the match is over", fight, DUEL_MS);

  const paths = [await download(host, "host.replay"), await download(guest, "guest.replay")];
  assert.deepEqual(readFileSync(paths[0]), readFileSync(paths[1]));
  const { report, log } = verify(paths[1]);
  assert.deepEqual([report.verified, report.ending], [true, "agreed"]);
  assert.deepEqual([report.scores[seat].points, report.scores[1 - seat].points], [2, 0]);
  assert.match(log, new RegExp(`^\\d+,${1 - seat},.*,down$`, "m"));
  for (const page of pages) {
    assert.equal(await page.locator("body").getAttribute("data-ice-servers"), "[]");
  }
});

test("a hidden page plays on, a third visitor is turned away, and a leaver is noticed", async () => {
  const config = { server: SERVER };
  const host = await visit("#mode=Training", config);
  const link = await createRoom(host);
  assert.doesNotMatch(link, /server/);
  // Headless Chromium hides no page, so this tells the page what a hidden one is told.
  await host.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  // The host's own server is used, whatever a link says.
  const guest = await visit(`${link}&server=ws://127.0.0.1:3537`, config);
  await until("the match starts", () => areAll([host, guest], "playing"));
  await playOn(guest, 120);

  const third = await visit(link, config);
  await errorShown(third, /the room `\w+` is full/);
  await third.close();
  await playOn(guest, 30);

  await guest.getByRole("button", { name: "Leave" }).click();
  await until("the guest is out", async () => (await roomOf(guest)) === "outside");
  await playOn(host, 120);
  const { report } = verify(await download(host, "left.replay"));
  assert.equal(report.mode, "Training");
  assert.equal(report.seats.flatMap((/** @type {{ absences: [] }} */ it) => it.absences).length, 1);
});

test("a bad link or config.json gives an error, and leaves the bot to play", async () => {
  /** @type {[string, object | string, string][]} */
  const cases = [
    ["#room=a", {}, "neither the link nor config.json names a signalling server"],
    ["#room=a&server=ws://127.0.0.1:3537", {}, "cannot reach the signalling server ws://127.0.0.1:3537"],
    ["#room=<img src=x>", { server: SERVER }, "`<img src=x>` is not a room's name"],
    ["#room=a", { server: SERVER, iceServers: ["turn:127.0.0.1"] }, "needs a user name"],
    ["#game=dual", {}, "did you mean `duel`"],
    ["", { sever: SERVER }, "config.json: unknown key `sever`"],
  ];
  for (const [link, config, error] of cases) {
    const page = await visit(link, config);
    await errorShown(page, error);
    await playOn(page, 5);
    await page.context().close();
  }
});

test("the manual's picture", { skip: !process.env.SCREENSHOT }, async () => {
  const host = await visit("", { server: SERVER }, 1);
  const guest = await visit(await createRoom(host), { server: SERVER });
  await until("the match starts", () => areAll([host, guest], "playing"));
  await walkIn(host);
  await until("some hits have landed", async () => {
    await Promise.all([host.keyboard.press("l"), guest.keyboard.press("j")]);
    return (await frameOf(host)) > 200;
  });
  await host.screenshot({ path: process.env.SCREENSHOT });
});
