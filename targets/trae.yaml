# yaml-language-server: $schema=../schemas/target.schema.json
name: trae
title: Trae
format: skill-md
sources:
  - https://docs.trae.ai/ide/skills, as vercel-labs/skills has it
evidence: { folders: peer }
folders:
  project: [.trae/skills]
  user: [.trae/skills]
markers: [.trae]
# Its limits are unknown, so the specification's hold.
names: { alphabet: ascii-kebab, maxLength: 64 }
limits: { description: 1024, compatibility: 500, utf16: true }
instructions:
  # What it fills or runs is unknown, so nothing is relied on, and text is kept from running as a command.
  inSome: { shell: anywhere, shellFence: true }
nestedSkills: loaded # unknown, so a restricted one is renamed
header:
  keys: [name, description]
