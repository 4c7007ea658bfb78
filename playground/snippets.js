// The request as text to take away: JSON, or a command that sends it.

/** @import { InterceptRequest } from "./messages.js" */
import { byId, html, press } from "./dom.js";
import { formatJson } from "./format.js";
import { SERVICE } from "./service.js";

const COPIED_MS = 1500;
/** Where `leadshot serve` listens unless it is told otherwise. */
const USUAL_ORIGIN = "http://127.0.0.1:50051";

/** One word for a POSIX shell. @param {string} text */
const quote = (text) => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** Commands get pasted into chats and tickets, so they name the token rather than hold it. */
const TOKEN_HEADER = '-H "authorization: Bearer $TOKEN"';

/** @type {Record<string, (json: string, server: URL, wantsToken: boolean) => string>} */
const FORMATS = {
  JSON: (json) => json,
  curl: (json, server, wantsToken) =>
    command([
      `curl ${quote(`${server.origin}/${SERVICE}/Intercept`)}`,
      "-H 'content-type: application/json'",
      wantsToken && TOKEN_HEADER,
      "--data-binary @-",
    ], json),
  grpcurl: (json, server, wantsToken) => {
    const secure = server.protocol === "https:";
    const address = `${server.hostname}:${server.port || (secure ? 443 : 80)}`;
    return command([
      secure ? "grpcurl" : "grpcurl -plaintext",
      wantsToken && TOKEN_HEADER,
      `-d @ ${quote(address)} ${SERVICE}/Intercept`,
    ], json);
  },
};

/**
 * The request goes in a here-document, since Linux limits an argument to 128 KiB. No line of JSON can end it.
 * @type {(lines: (string | false)[], json: string) => string}
 */
const command = (lines, json) => `${lines.filter(Boolean).join(" \\\n  ")} <<'REQUEST'\n${json}\nREQUEST\n`;

export class Snippets {
  #text = byId("snippet", HTMLElement);
  #format = FORMATS.JSON;
  #json = "";
  #wantsToken = false;
  #origin;

  /** @param {string} [origin] Of the page's server, if it has one. */
  constructor(origin) {
    this.#origin = origin;
    const tabs = byId("formats", HTMLElement);
    for (const [name, format] of Object.entries(FORMATS)) {
      const tab = tabs.appendChild(html("button", {}, name));
      tab.addEventListener("click", () => {
        this.#format = format;
        press(tabs, tab);
        this.#write();
      });
    }
    press(tabs, tabs.children[0]);
    const button = byId("copy", HTMLButtonElement);
    button.addEventListener("click", async () => {
      button.textContent = (await this.#copy()) ? "Copied" : "Selected";
      setTimeout(() => (button.textContent = "Copy"), COPIED_MS);
    });
  }

  /**
   * @param {InterceptRequest} request
   * @param {boolean} wantsToken
   */
  show(request, wantsToken) {
    this.#json = formatJson(request);
    this.#wantsToken = wantsToken;
    this.#write();
  }

  #write() {
    this.#text.textContent = this.#format?.(this.#json, new URL(this.#origin ?? USUAL_ORIGIN), this.#wantsToken) ?? "";
    byId("needs-server", HTMLElement).hidden = this.#origin !== undefined || this.#format === FORMATS.JSON;
  }

  async #copy() {
    try {
      await navigator.clipboard.writeText(this.#text.textContent ?? "");
      return true;
    } catch {
      // Over plain HTTP from another host, a page has no navigator.clipboard.
      getSelection()?.selectAllChildren(this.#text);
      return document.execCommand("copy");
    }
  }
}
