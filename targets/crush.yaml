# yaml-language-server: $schema=../schemas/target.schema.json
name: crush
title: Crush
format: skill-md
sources:
  - https://github.com/charmbracelet/crush, README.md and internal/skills/skills.go
evidence: { folders: docs, manualOnly: docs, limits: docs, syntax: docs }
folders:
  project: [.crush/skills, .agents/skills, .claude/skills, .cursor/skills]
  user: [.config/crush/skills, .config/agents/skills, .agents/skills, .claude/skills]
  own: [.crush/skills, .config/crush/skills]
  moved:
    CRUSH_SKILLS_DIR: [.config/crush/skills, .config/agents/skills, .agents/skills, .claude/skills]
    XDG_CONFIG_HOME: [.config]
markers: [.crush, crush.json, .crush.json]
userMarkers: [.config/crush]
names: { alphabet: ascii-kebab, maxLength: 64 }
limits: { description: 1024, compatibility: 500, utf8: true }
manualOnly: field
manualOnlyKeys: { user-invocable: true } # without it, nobody could start the skill
nestedSkills: loaded # unknown, so a restricted one is renamed
drops: [no-name, no-description, unfit-name, other-folder, long-description]
header:
  keys: [name, description, disable-model-invocation, user-invocable, metadata]
  textMetadata: true
