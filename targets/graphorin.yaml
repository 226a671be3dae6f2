# yaml-language-server: $schema=../schemas/target.schema.json
name: graphorin
title: Graphorin
format: skill-md
sources:
  - https://github.com/o-stepper/graphorin, 0.15.1
evidence: { manualOnly: docs, limits: docs, syntax: docs }
names: { alphabet: ascii-word, maxLength: 128 } # what /skill:<name> takes
manualOnly: field
tools: { only: [] }
drops: [no-name, no-description, unquoted-colon, invalid-yaml]
header:
  dialect: graphorin
  keys: [name, description, allowed-tools, disable-model-invocation]
  toolList: list # it splits text at every space, inside Bash(git add:*) too
