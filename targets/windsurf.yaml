# yaml-language-server: $schema=../schemas/target.schema.json
name: windsurf
aliases: [devin-desktop]
title: Windsurf
format: skill-md
sources:
  - https://docs.windsurf.com/windsurf/cascade/skills
  - https://github.com/microsoft/apm/issues/1520, for the shared folders
evidence: { folders: docs, limits: docs }
folders:
  project: [.windsurf/skills, .agents/skills]
  user: [.codeium/windsurf/skills, .agents/skills]
markers: [.windsurf, .windsurfrules]
userMarkers: [.codeium/windsurf]
names: { alphabet: ascii-kebab, maxLength: 64 }
limits: { description: 1024, compatibility: 500, utf16: true } # the specification's
call: "@{name}"
instructions:
  # What it fills or runs is unknown, so nothing is relied on, and text is kept from running as a command.
  inSome: { shell: anywhere, shellFence: true }
nestedSkills: loaded # unknown, so a restricted one is renamed
header:
  keys: [name, description]
