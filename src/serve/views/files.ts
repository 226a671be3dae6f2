import { extname } from "node:path";
import type { SkillFile } from "../../model/files.ts";
import { own } from "../../model/json.ts";
import { textOf } from "../../registry/tools/answers.ts";
import type { FileRow, FileView } from "../page-data.ts";

const IMAGES: Record<string, string> = { png: "png", jpg: "jpeg", jpeg: "jpeg", gif: "gif", webp: "webp" };
const VIEWED_BYTES = 1024 * 1024;

export const fileRowOf = ({ path, content }: SkillFile): FileRow => ({ path, size: content.size });

export function viewOf(file: SkillFile): FileView {
  const row = fileRowOf(file);
  if (row.size > VIEWED_BYTES) return { ...row, kind: "large" };
  const bytes = file.content.bytes();
  const text = textOf(bytes);
  if (text !== undefined) return { ...row, kind: "text", content: text };
  const type = own(IMAGES, extname(file.path).slice(1).toLowerCase());
  if (!type) return { ...row, kind: "binary" };
  return { ...row, kind: "image", content: `data:image/${type};base64,${Buffer.from(bytes).toString("base64")}` };
}
