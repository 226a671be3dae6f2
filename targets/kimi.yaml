# yaml-language-server: $schema=../schemas/target.schema.json
name: kimi
aliases: [kimi-code, kimi-cli, kimi-code-cli]
title: Kimi Code
format: skill-md
sources:
  - https://github.com/MoonshotAI/kimi-code, docs/en/customization/skills.md
  - Kimi Code 2.11.1, run against a mock model
evidence: { folders: run, manualOnly: run, limits: run, syntax: docs }
folders:
  project: [.kimi-code/skills, .agents/skills]
  user: [.kimi-code/skills, .agents/skills]
  own: [.kimi-code/skills]
  moved: { KIMI_CODE_HOME: [.kimi-code] }
markers: [.kimi-code, .kimi]
call: /skill:{name}
manualOnly: field
syntax: { allArguments: true, firstArgument: 0, namedArguments: true }
instructions:
  folder: ${KIMI_SKILL_DIR}
drops: [no-name, no-description]
header:
  keys: [name, description, disable-model-invocation, arguments]
