# yaml-language-server: $schema=../schemas/target.schema.json
name: kiro
aliases: [kiro-cli]
title: Kiro
format: skill-md
sources:
  - https://kiro.dev/docs/skills, as vercel-labs/skills and dyoshikawa/rulesync have it
  - https://github.com/kirodotdev/Kiro/issues/10985, for the lack of a manual-only flag
evidence: { folders: peer, manualOnly: peer }
folders:
  project: [.kiro/skills]
  user: [.kiro/skills]
markers: [.kiro]
# Its limits are unknown, so the specification's hold.
names: { alphabet: ascii-kebab, maxLength: 64 }
limits: { description: 1024, compatibility: 500, utf16: true }
instructions:
  # What it fills or runs is unknown, so nothing is relied on, and text is kept from running as a command.
  inSome: { shell: anywhere, shellFence: true }
nestedSkills: loaded # unknown, so a restricted one is renamed
header:
  keys: [name, description]
