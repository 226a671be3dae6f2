# yaml-language-server: $schema=../schemas/target.schema.json
name: stargraph
title: Stargraph
format: skill-md
sources:
  - https://github.com/KrakenNet/stargraph, 0.8.0
evidence: { folders: docs, manualOnly: docs, limits: docs, syntax: docs }
folders:
  project: [skills]
  user: [.stargraph/skills]
  own: [.stargraph/skills]
  variable: STARGRAPH_SKILLS_DIR
  wins: user
isUsual: true
tools: { only: [] }
drops: [byte-order-mark, space-above-header, no-name, no-description, unquoted-colon, invalid-yaml]
header:
  dialect: stargraph
  keys: [name, description, version, namespace]
