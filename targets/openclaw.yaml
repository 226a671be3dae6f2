# yaml-language-server: $schema=../schemas/target.schema.json
name: openclaw
title: OpenClaw
format: skill-md
sources:
  - https://github.com/openclaw/openclaw, docs/tools/skills.md
evidence: { folders: docs, manualOnly: docs }
folders:
  project: [skills, .agents/skills]
  user: [.agents/skills, .openclaw/skills]
markers: [.openclaw]
# Its limits are unknown, so the specification's hold.
names: { alphabet: ascii-kebab, maxLength: 64 }
limits: { description: 1024, compatibility: 500, utf16: true }
manualOnly: field
instructions:
  # What it fills or runs is unknown, so nothing is relied on, and text is kept from running as a command.
  inSome: { shell: anywhere, shellFence: true }
  folder: "{baseDir}"
nestedSkills: loaded # unknown, so a restricted one is renamed
header:
  keys: [name, description, disable-model-invocation]
