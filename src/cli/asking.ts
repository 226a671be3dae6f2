// The questions of `add` and `update` on a terminal. Each follows the facts that it is about.

import { listOf } from "../model/diagnostics.ts";
import type { AddOptions } from "../project/install/add.ts";
import type { InstallResult } from "../project/install/result.ts";
import { gainLines } from "./installed.ts";
import type { RenderOptions } from "./render.ts";
import { reviewLines } from "./summary.ts";
import { colorsFor, printable, printLines } from "./terminal.ts";

export class Asking {
  readonly questions: Pick<AddOptions, "pick" | "acceptUnsigned" | "consent">;
  readonly #seen: Pick<InstallResult, "review" | "gained"> = {};

  constructor(options: RenderOptions) {
    const colors = colorsFor(process.stdout);
    this.questions = {
      pick: async (offered) => (await import("./pick.ts")).pick(offered),
      acceptUnsigned: (sources, review) => {
        this.#seen.review = undefined;
        printLines(reviewLines(review, options, colors));
        return agrees(`No key that you trust vouches for ${listOf(sources, 3)}. Install it anyway?`);
      },
      consent: (gained) => {
        this.#seen.gained = undefined;
        printLines(gainLines(gained, colors));
        return agrees(`Let ${listOf(gained.map(({ name }) => name))} do more than before?`);
      },
    };
  }

  /** Without what a question has shown already. */
  unseenOf(result: InstallResult): InstallResult {
    return { ...result, ...this.#seen };
  }
}

async function agrees(question: string): Promise<boolean> {
  const [{ confirm, isCancel }, { interrupted, STYLE }] = [await import("@clack/prompts"), await import("./pick.ts")];
  const answer = await confirm({ output: STYLE.output, message: printable(question), initialValue: false });
  return isCancel(answer) ? interrupted() : answer === true;
}
