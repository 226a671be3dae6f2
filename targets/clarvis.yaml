# yaml-language-server: $schema=../schemas/target.schema.json
name: clarvis
title: Clarvis
format: skill-md
sources:
  - https://github.com/getclarvis/agent-skills
evidence: { folders: docs, manualOnly: docs, limits: docs, syntax: docs }
folders:
  project: [.clarvis/skills, .agents/skills]
  user: [.clarvis/skills, .agents/skills]
  own: [.clarvis/skills]
  wins: own
isUsual: true
markers: [.clarvis]
names: { alphabet: ascii-word }
drops: [no-name, no-description, unfit-name, unquoted-colon, invalid-yaml, wrong-type]
header:
  dialect: clarvis
  keys: [name, description, argument-hint, user-invocable, allowed-tools]
  toolList: list # it splits text at every comma, inside Bash(cut -d,) too
