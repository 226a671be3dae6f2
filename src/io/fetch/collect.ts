import { fail } from "../../model/diagnostics.ts";
import { formatSize } from "../../model/limits.ts";

export const tooLarge = (shown: string, mostBytes: number): never =>
  fail("limit-exceeded", `${shown} is larger than the limit of ${formatSize(mostBytes)}.`);

/** All of a stream, which is dropped as soon as it passes the limit. */
export async function collect(stream: AsyncIterable<Uint8Array>, mostBytes: number, shown: string): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let total = 0;
  for await (const chunk of stream) {
    total += chunk.length;
    if (total > mostBytes) tooLarge(shown, mostBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
