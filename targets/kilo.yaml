# yaml-language-server: $schema=../schemas/target.schema.json
name: kilo
aliases: [kilo-code, kilocode]
title: Kilo Code
format: skill-md
sources:
  - https://github.com/Kilo-Org/kilocode, packages/kilo-docs/pages/customize/skills.md
  - Kilo CLI 7.7.9, run against a mock model
evidence: { folders: run, manualOnly: run, limits: run, syntax: run }
folders:
  project: [.kilo/skills, .kilocode/skills, .agents/skills, .claude/skills]
  user: [.kilo/skills, .agents/skills, .claude/skills]
  own: [.kilo/skills, .kilocode/skills]
markers: [.kilo, .kilocode, kilo.json, kilo.jsonc]
# It offers the model a skill with disable-model-invocation. Its CLI obeys a denial as OpenCode does, but the editor
# extension is not known to, and ~/.kilo/kilo.json overrules the project's. So that is not relied on.
syntax: { allArguments: true, firstArgument: 1, lastTakesRest: true }
instructions:
  inAll: {}
  inSome: { allArguments: true, firstArgument: 1, lastTakesRest: true, shell: anywhere } # it is a fork of OpenCode
  fullForUser: true
  erasesUnfilled: true
nestedSkills: loaded
header:
  keys: [name, description]
