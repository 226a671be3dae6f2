// The one way to get a file from a web server. `fetch` knows no proxy on Node 20, and cannot leave an archive packed.

import { get as httpGet, type IncomingMessage } from "node:http";
import { get as httpsGet, type RequestOptions } from "node:https";
import { checkServerIdentity } from "node:tls";
import { brotliDecompressSync, unzipSync } from "node:zlib";
import { VERSION } from "../../model/version.ts";
import { collect, tooLarge } from "./collect.ts";
import { addressOf, proxyFor } from "./proxy.ts";
import { retrying } from "./retry.ts";
import { basicLogin, type Credentials } from "./spec.ts";

export interface Answer {
  bytes: Buffer;
  /** Where the redirects led. Its query may be a token. */
  url: URL;
}

const MOST_REDIRECTS = 20;
const PATIENCE_MS = 60_000;

/** Without a query, which may be a token. */
export const shownOf = (url: URL): string => (url.protocol === "file:" ? url.href : url.origin + url.pathname);

/** Follows redirects, goes through the user's proxy and tries again. Any status but a success is thrown as `statusCode`. */
export async function getBytes(start: URL, mostBytes: number, credentials?: Credentials): Promise<Answer> {
  const login = credentials?.username || credentials?.password ? `Basic ${basicLogin(credentials)}` : undefined;
  return retrying(async () => {
    let url = new URL(start.href + (credentials?.query ?? ""));
    for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
      const response = await request(url, url.origin === start.origin ? login : undefined);
      const { statusCode = 0, headers } = response;
      if (statusCode < 300) {
        const body = await collect(response, mostBytes, shownOf(start));
        return { bytes: decoded(body, headers["content-encoding"], mostBytes, shownOf(start)), url };
      }
      response.destroy();
      if (![301, 302, 303, 307, 308].includes(statusCode) || !headers.location)
        throw Object.assign(new Error(`the server answered ${statusCode}`), { statusCode, headers });
      url = new URL(headers.location, url);
    }
    throw new Error("it redirects without end");
  });
}

async function request(url: URL, login?: string): Promise<IncomingMessage> {
  const proxy = proxyFor(url);
  const options: RequestOptions = {
    agent: proxy ? (await import("@npmcli/agent")).getAgent(url, { proxy, noProxy: [] }) : undefined,
    headers: {
      "user-agent": `panskill/${VERSION}`,
      accept: "*/*",
      "accept-encoding": "gzip",
      ...(login && { authorization: login }),
    },
    timeout: PATIENCE_MS,
    // In a tunnel to a bare address, the agent would hold the certificate against another name.
    ...(proxy && { checkServerIdentity: (_, certificate) => checkServerIdentity(addressOf(url), certificate) }),
  };
  return new Promise((resolve, reject) => {
    const sent = (url.protocol === "https:" ? httpsGet : httpGet)(url, options, resolve);
    sent.on("error", reject).on("timeout", () => sent.destroy(new Error("the server was silent for a minute")));
  });
}

/** Some hosts label a .tar.gz as a tar in the gzip coding. It stays packed, since its digest is that of the .tar.gz. */
export function decoded(body: Buffer, coding = "", mostBytes: number, shown: string): Buffer {
  if (!/^((x-)?gzip|deflate|br)$/i.test(coding)) return body;
  try {
    const plain = (/br/i.test(coding) ? brotliDecompressSync : unzipSync)(body, { maxOutputLength: mostBytes });
    return /^ustar( {2})?\0/.test(plain.toString("latin1", 257, 265)) ? body : plain;
  } catch (error) {
    if (error instanceof RangeError) tooLarge(shown, mostBytes);
    throw error;
  }
}
