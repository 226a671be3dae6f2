# yaml-language-server: $schema=../schemas/target.schema.json
name: cline
title: Cline
format: skill-md
sources:
  - https://github.com/cline/cline, docs/customization/skills.mdx
  - Cline 3.0.76, run against a mock model
evidence: { folders: run, manualOnly: run, limits: run, syntax: run }
folders:
  project: [.cline/skills, .clinerules/skills, .claude/skills, .agents/skills]
  user: [.cline/skills, .agents/skills]
  own: [.cline/skills, .clinerules/skills]
  wins: user
markers: [.cline, .clinerules]
# It offers the model a skill with disable-model-invocation, and has no other means.
drops: [no-body]
header:
  keys: [name, description]
