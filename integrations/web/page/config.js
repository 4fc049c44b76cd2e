// The host's settings, from config.json beside the page.

/**
 * @typedef {object} Config
 * @property {string} server The signalling server, or "" to take it from the user or the link.
 * @property {string[]} iceServers The URLs of STUN and TURN servers.
 * @property {string} turnUser
 * @property {string} turnPassword
 */

/** @type {Config} */
export const NO_CONFIG = { server: "", iceServers: [], turnUser: "", turnPassword: "" };

/**
 * Reads the settings. A host may leave out the file, or any key.
 * @returns {Promise<Config>}
 */
export async function loadConfig() {
  const response = await fetch("config.json", { cache: "no-cache" });
  if (response.status === 404) return NO_CONFIG;
  if (!response.ok) throw new Error(`config.json: the host answered ${response.status}`);
  const given = await response.json().catch((cause) => {
    throw new Error(`config.json is not JSON: ${cause.message}`);
  });
  if (given?.constructor !== Object) throw new Error("config.json must hold an object");
  const isText = (/** @type {unknown} */ value) => typeof value === "string";
  for (const [key, value] of Object.entries(given)) {
    if (!Object.hasOwn(NO_CONFIG, key)) {
      const keys = Object.keys(NO_CONFIG).join(", ");
      throw new Error(`config.json: unknown key \`${key}\`; the keys are ${keys}`);
    }
    const isList = key === "iceServers";
    if (!(isList ? Array.isArray(value) && value.every(isText) : isText(value))) {
      throw new Error(`config.json: \`${key}\` must be ${isList ? "a list of URLs" : "text"}`);
    }
  }
  return { ...NO_CONFIG, ...given };
}
