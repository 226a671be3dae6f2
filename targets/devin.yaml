# yaml-language-server: $schema=../schemas/target.schema.json
name: devin
title: Devin
format: skill-md
sources:
  - https://docs.devin.ai/cli/extensibility/skills
  - https://github.com/dyoshikawa/rulesync, for the value of `triggers`
evidence: { folders: docs, manualOnly: peer }
folders:
  project: [.devin/skills, .windsurf/skills]
  user: [.config/devin/skills]
  moved: { XDG_CONFIG_HOME: [.config] }
markers: [.devin]
userMarkers: [.config/devin]
# Its limits are unknown, so the specification's hold.
names: { alphabet: ascii-kebab, maxLength: 64 }
limits: { description: 1024, compatibility: 500, utf16: true }
manualOnly: field
manualOnlyKeys: { triggers: [user] }
instructions:
  # What it fills or runs is unknown, so nothing is relied on, and text is kept from running as a command.
  inSome: { shell: anywhere, shellFence: true }
nestedSkills: loaded # unknown, so a restricted one is renamed
header:
  keys: [name, description, argument-hint, triggers]
