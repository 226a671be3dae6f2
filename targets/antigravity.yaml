# yaml-language-server: $schema=../schemas/target.schema.json
name: antigravity
aliases: [antigravity-cli]
title: Antigravity
format: skill-md
sources:
  - https://antigravity.google/docs/skills (documented, not run)
evidence: { folders: docs, limits: docs, syntax: docs }
folders:
  project: [.agents/skills, .agent/skills]
  user: [.gemini/config/skills, .gemini/antigravity-cli/skills]
  own: [.agent/skills, .gemini/config/skills, .gemini/antigravity-cli/skills]
isUsual: true
markers: [.agent]
drops: [no-description]
header:
  keys: [name, description]
