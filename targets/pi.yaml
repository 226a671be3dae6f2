# yaml-language-server: $schema=../schemas/target.schema.json
name: pi
title: Pi
format: skill-md
sources:
  - https://github.com/earendil-works/pi, docs/skills.md
  - Pi 1.11.0, run against a mock model
evidence: { folders: run, manualOnly: run, limits: run, syntax: run }
folders:
  project: [.pi/skills, .agents/skills]
  user: [.pi/agent/skills, .agents/skills]
  own: [.pi/skills, .pi/agent/skills]
markers: [.pi]
userMarkers: [.pi/agent]
call: /skill:{name}
manualOnly: field
drops: [no-description]
header:
  keys: [name, description, disable-model-invocation]
