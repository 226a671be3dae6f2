# yaml-language-server: $schema=../schemas/target.schema.json
name: amp
title: Amp
format: skill-md
sources:
  - https://ampcode.com/docs/customize/skills, as other installers quote it
evidence: { folders: peer }
folders:
  project: [.agents/skills, .claude/skills]
  user: [.config/agents/skills, .agents/skills, .config/amp/skills, .claude/skills]
  wins: user
  moved: { XDG_CONFIG_HOME: [.config] }
markers: [.amp]
userMarkers: [.config/amp]
# Its limits are unknown, so the specification's hold.
names: { alphabet: ascii-kebab, maxLength: 64 }
limits: { description: 1024, compatibility: 500, utf16: true }
instructions:
  # What it fills or runs is unknown, so nothing is relied on, and text is kept from running as a command.
  inSome: { shell: anywhere, shellFence: true }
nestedSkills: loaded # unknown, so a restricted one is renamed
header:
  keys: [name, description]
