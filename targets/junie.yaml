# yaml-language-server: $schema=../schemas/target.schema.json
name: junie
title: Junie
format: skill-md
sources:
  - https://junie.jetbrains.com/docs/agent-skills.html, as dyoshikawa/rulesync quotes it
evidence: { folders: peer }
folders:
  project: [.junie/skills, .agents/skills]
  user: [.junie/skills, .agents/skills]
markers: [.junie]
# Its limits are unknown, so the specification's hold.
names: { alphabet: ascii-kebab, maxLength: 64 }
limits: { description: 1024, compatibility: 500, utf16: true }
instructions:
  # What it fills or runs is unknown, so nothing is relied on, and text is kept from running as a command.
  inSome: { shell: anywhere, shellFence: true }
nestedSkills: loaded # unknown, so a restricted one is renamed
header:
  keys: [name, description]
