// The page's work on a skill, for `run` in threads/.
import { textForModel } from "../compiler/for-model.ts";
import type { LoadedSkill } from "../model/format.ts";

export { outputArchive, outputFile } from "./views/compiled.ts";
export { matrixOf } from "./views/matrix.ts";
export { outcomeIn } from "./views/outcome.ts";
export { pluginOf } from "./views/plugin.ts";
export { skillReview } from "./views/review.ts";

export const instructionsOf = (loaded: LoadedSkill): string => textForModel(loaded, "prompt").skill.body;
