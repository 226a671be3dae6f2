# yaml-language-server: $schema=../schemas/target.schema.json
name: zed
title: Zed
format: skill-md
sources:
  - https://github.com/zed-industries/zed, docs/src/ai/skills.md
evidence: { folders: docs, manualOnly: docs, limits: docs }
folders:
  project: [.agents/skills]
  user: [.agents/skills]
  flat: true
  moved: { XDG_CONFIG_HOME: [.config] }
markers: [.zed]
userMarkers: [.config/zed]
names: { alphabet: ascii-kebab, maxLength: 64 }
limits: { description: 1024, utf16: true }
manualOnly: field
instructions:
  # What it fills or runs is unknown, so nothing is relied on, and text is kept from running as a command.
  inSome: { shell: anywhere, shellFence: true }
catalogue: { characters: 50000 }
drops: [unfit-name]
header:
  keys: [name, description, disable-model-invocation]
