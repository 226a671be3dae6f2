// Tries again after a fault that is likely to pass: for git, npm, indexes and archives alike.

import { setTimeout as sleep } from "node:timers/promises";

/** The pause before the second try, and before the third. */
const PAUSES_MS = [250, 2000];
/** A server that asks for a longer pause has refused for now. */
const LONGEST_PAUSE_MS = 60_000;

/** What Node's and npm's errors, and ours, say of a failed request. */
export interface RequestFault {
  code?: string;
  statusCode?: number;
  headers?: { "retry-after"?: string | string[] };
}

export const isPassingStatus = (status: number): boolean => [408, 429, 500, 502, 503, 504].includes(status);

/** A refused connection or an unknown host is not among these: an offline machine should learn that at once. */
const isPassingRequest = ({ code = "", statusCode = 0 }: RequestFault): boolean =>
  isPassingStatus(statusCode) || ["ECONNRESET", "EPIPE"].includes(code);

export async function retrying<T, Fault extends RequestFault>(
  work: () => Promise<T>,
  isPassing: (fault: Fault) => boolean = isPassingRequest,
): Promise<T> {
  for (const usual of PAUSES_MS) {
    try {
      return await work();
    } catch (error) {
      const pause = pauseAskedBy(error as Fault) ?? usual;
      if (!isPassing(error as Fault) || pause > LONGEST_PAUSE_MS) throw error;
      await sleep(pause);
    }
  }
  return work();
}

/** `Retry-After` is seconds or a date (RFC 9110, 10.2.3). */
function pauseAskedBy({ headers }: RequestFault): number | undefined {
  const [asked = ""] = [headers?.["retry-after"]].flat();
  const pause = /^\d+$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now();
  return Number.isNaN(pause) ? undefined : Math.max(0, pause);
}
