# yaml-language-server: $schema=../schemas/target.schema.json
name: agentskills
aliases: [agent-skills]
title: Agent Skills
format: skill-md
sources:
  - https://agentskills.io/specification
evidence: { manualOnly: docs, limits: docs, syntax: docs }
readBy: anyone
names: { alphabet: kebab, maxLength: 64 }
limits:
  description: 1024
  compatibility: 500
  utf16: true # the specification counts characters, but skills-ref on npm counts units
instructions:
  # The specification has no syntax, but Claude Code, Copilot CLI and OpenCode read such a skill with theirs.
  inSome: { allArguments: true, firstArgument: 0, namedArguments: true, shell: anywhere, shellFence: true, variables: true }
drops:
  [
    byte-order-mark,
    space-above-header,
    no-name,
    no-description,
    unfit-name,
    long-description,
    unquoted-colon,
    invalid-yaml,
  ]
header:
  keys: [name, description, license, compatibility, metadata, allowed-tools]
  closed: true
  toolList: spaces
  textMetadata: true
  blockStyle: true # the reference validator reads no flow style
