// The usual proxy variables, read as curl reads them, so that every source goes the way that git goes.

import { BlockList, isIP } from "node:net";
import { fail } from "../../model/diagnostics.ts";

const variable = (name: string): string | undefined => process.env[name] || process.env[name.toUpperCase()];

/** The proxy for an http or https URL. It may hold a password. */
export function proxyFor(url: URL): string | undefined {
  const name = [`${url.protocol.slice(0, -1)}_proxy`, "all_proxy"].find(variable);
  const exempt =
    variable("no_proxy")
      ?.toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  if (!name || exempt.some((entry) => covers(entry, url))) return undefined;
  const value = variable(name) as string;
  const proxy = value.includes("://") ? value : `http://${value}`;
  return URL.canParse(proxy) ? proxy : fail("fetch-failed", `The proxy in ${name.toUpperCase()} is not a URL.`);
}

/** The host, without the brackets of an IPv6 address. */
export const addressOf = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, "");

/** An entry is `*`, a domain with all below it, a host with its port, an address or a range of addresses. */
function covers(entry: string, url: URL): boolean {
  const [{ host, hostname }, address] = [url, addressOf(url)];
  if (["*", host, hostname, address].includes(entry)) return true;
  if (!isIP(address)) return `.${hostname}`.endsWith(`.${entry.replace(/^\*?\./, "")}`);
  const [, start = "", bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  const [family, mostBits] = isIP(address) === 4 ? (["ipv4", 32] as const) : (["ipv6", 128] as const);
  if (isIP(start) !== isIP(address) || Number(bits) > mostBits) return false;
  const range = new BlockList();
  range.addSubnet(start, Number(bits), family);
  return range.check(address, family);
}
