import type { CallOptions } from "../io/http/options.ts";
import type { SourceOptions } from "../io/open.ts";
import type { Report } from "../model/diagnostics.ts";
import type { Handlers } from "../registry/tools/types.ts";

export interface CatalogueOptions extends SourceOptions, CallOptions {
  /** Folders, files, archives or addresses. Of two skills with one name, the later root wins. */
  roots: string | readonly string[];
  /**
   * By the skill's name: one handler for all its operations, or one for each by the operation's name.
   * Its input and its result are checked against the schemas. Only the message of a `RequestError` reaches the client.
   */
  handlers?: Handlers;
  /** Reload skills when their files change. The default is true; with false, only `refresh()` does. */
  watch?: boolean;
  /** Offer a skill whose restriction a client cannot enforce, with the restriction as an instruction. */
  allowUnenforced?: boolean;
  /** Gets what is logged. By default, errors go to `console.error`. */
  onDiagnostic?: Report;
}

export interface AccessOptions {
  /** Where clients reach the handler. It goes into the documents, and its host is allowed. A proxy must strip its path. */
  publicUrl?: string;
  /** Requests must bring `Authorization: Bearer <token>`. */
  token?: string;
  /** Serve beyond this machine without a token. */
  public?: boolean;
  /** More names that the `Host` header may hold. */
  allowedHosts?: readonly string[];
  /** The address that is listened on. The default is 127.0.0.1; with another, `Host` may be any IP address. */
  host?: string;
}

export interface HandlerOptions extends CatalogueOptions, AccessOptions {
  /** Files or folders of public keys. The page calls a skill verified only if one of them signed it. */
  keys?: readonly string[];
}

export const DEFAULT_PORT = 7654;

export const SERVE_LIMITS = {
  requestBytes: 1024 * 1024,
  /** How long a request that has begun may go on once the server closes. */
  graceMs: 5000,
} as const;
