# yaml-language-server: $schema=../schemas/target.schema.json
name: hermes
aliases: [hermes-agent]
title: Hermes
format: skill-md
sources:
  - https://github.com/NousResearch/hermes-agent, website/docs/user-guide/features/skills.md
evidence: { folders: docs }
folders:
  project: [.hermes/skills, .agents/skills]
  user: [.hermes/skills]
  moved: { HERMES_HOME: [.hermes] }
markers: [.hermes]
# Its limits are unknown, so the specification's hold.
names: { alphabet: ascii-kebab, maxLength: 64 }
limits: { description: 1024, compatibility: 500, utf16: true }
instructions:
  # What it fills or runs is unknown, so nothing is relied on, and text is kept from running as a command.
  inSome: { shell: anywhere, shellFence: true }
nestedSkills: loaded # unknown, so a restricted one is renamed
header:
  keys: [name, description]
