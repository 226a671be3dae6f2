# yaml-language-server: $schema=../schemas/target.schema.json
name: goose
title: Goose
format: skill-md
sources:
  - https://github.com/aaif-goose/goose, crates/goose/src/skills
evidence: { folders: docs, manualOnly: docs, limits: docs, syntax: docs }
folders:
  project: [.agents/skills, .goose/skills, .claude/skills]
  user: [.agents/skills, .config/goose/skills, .claude/skills, .config/agents/skills]
  own: [.goose/skills, .config/goose/skills]
  moved: { XDG_CONFIG_HOME: [.config] }
markers: [.goose, .goosehints]
userMarkers: [.config/goose]
# It reads only the keys below, so no skill can be kept from the model.
syntax: { allArguments: true, firstArgument: 1, indexedArguments: true } # `$ARGUMENTS[N]` counts from 0
instructions:
  inAll: {} # it is not known to fill them when the model starts the skill
  fullForUser: true
nestedSkills: loaded
drops: [no-name]
header:
  keys: [name, description, metadata]
