// panskill's own scheme: an envelope in `panskill.sig`, whose statement lists every file.

import { differences } from "../differences.ts";
import { isCovered, isSignature } from "../entries.ts";
import { claimedBy, distrust, malformed, parseEnvelope } from "../envelope.ts";
import { isEd25519, signersOf } from "../keys.ts";
import { neededFiles } from "../needs.ts";
import { parseStatement } from "../read-statement.ts";
import type { Scheme } from "../scheme.ts";

export const dsse: Scheme = {
  name: "dsse",
  takes: isEd25519,
  find: (entries) => entries.find(isSignature),
  read(file, entries, options) {
    if (file.kind) malformed(`${file.path} is no regular file`);
    const envelope = parseEnvelope(file);
    const statement = parseStatement(envelope);
    const { subject: subjects, predicate } = statement;
    return {
      claimed: claimedBy(envelope),
      name: predicate.name,
      statement,
      signers(keys) {
        const signers = signersOf(envelope, keys);
        return signers.length > 0 ? signers : distrust(envelope, keys);
      },
      compare() {
        const [files, needs] = [entries.filter(isCovered), predicate.needs ?? []];
        const paths = needs.map(({ name }) => name);
        const around = neededFiles(paths, files, options.outside);
        return {
          ...differences(needs, around, options, differences(subjects, files, options)),
          subjects,
          needs: around,
        };
      },
    };
  },
};
