# yaml-language-server: $schema=../schemas/target.schema.json
name: warp
title: Warp
format: skill-md
sources:
  - https://docs.warp.dev/agents/capabilities/skills
evidence: { folders: docs, limits: docs, syntax: docs }
folders:
  project: [.agents/skills, .warp/skills, .claude/skills, .codex/skills, .cursor/skills, .gemini/skills, .copilot/skills, .factory/skills, .github/skills, .opencode/skills]
  user: [.agents/skills, .warp/skills, .claude/skills, .codex/skills, .cursor/skills, .gemini/skills, .copilot/skills, .factory/skills, .github/skills, .opencode/skills]
  own: [.warp/skills]
markers: [.warp, WARP.md]
syntax: { allArguments: true, firstArgument: 0, indexedArguments: true }
instructions:
  inAll: {} # it is not known to fill them when the model starts the skill
  fullForUser: true
nestedSkills: loaded # unknown, so a restricted one is renamed
drops: [no-name, no-description]
header:
  keys: [name, description]
