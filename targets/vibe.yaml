# yaml-language-server: $schema=../schemas/target.schema.json
name: vibe
aliases: [mistral-vibe]
title: Mistral Vibe
format: skill-md
sources:
  - https://github.com/mistralai/mistral-vibe, README.md and vibe/core/skills/models.py
evidence: { folders: docs, manualOnly: docs, limits: docs }
folders:
  project: [.vibe/skills, .agents/skills]
  user: [.vibe/skills, .agents/skills]
  moved: { VIBE_HOME: [.vibe] }
markers: [.vibe]
names: { alphabet: ascii-kebab, maxLength: 64 }
limits: { description: 1024 }
manualOnly: field
instructions:
  # What it fills or runs is unknown, so nothing is relied on, and text is kept from running as a command.
  inSome: { shell: anywhere, shellFence: true }
nestedSkills: loaded # unknown, so a restricted one is renamed
drops: [long-description]
header:
  keys: [name, description, disable-model-invocation]
