# yaml-language-server: $schema=../schemas/target.schema.json
name: roo
aliases: [roo-code, zoo, zoo-code]
title: Roo Code
format: skill-md
sources:
  - https://github.com/Zoo-Code-Org/Zoo-Code, src/services/skills/SkillsManager.ts
evidence: { folders: docs, manualOnly: docs, limits: docs }
folders:
  project: [.roo/skills, .agents/skills]
  user: [.roo/skills, .agents/skills]
markers: [.roo, .roomodes]
names: { alphabet: ascii-kebab, maxLength: 64 }
limits: { description: 1024, utf16: true }
# Its loader does not read disable-model-invocation.
instructions:
  # What it fills or runs is unknown, so nothing is relied on, and text is kept from running as a command.
  inSome: { shell: anywhere, shellFence: true }
drops: [no-name, no-description, unfit-name, other-folder, long-description]
header:
  keys: [name, description]
