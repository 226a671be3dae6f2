# yaml-language-server: $schema=../schemas/target.schema.json
name: qwen
aliases: [qwen-code, qwencode]
title: Qwen Code
format: skill-md
sources:
  - https://qwenlm.github.io/qwen-code-docs/en/users/features/skills/
  - Qwen Code 0.24.4, run against a mock model
evidence: { folders: run, manualOnly: run, limits: run, syntax: run }
folders:
  project: [.qwen/skills, .agents/skills]
  user: [.qwen/skills, .agents/skills]
  own: [.qwen/skills]
markers: [.qwen, QWEN.md]
names: { alphabet: ascii-word }
manualOnly: field
header:
  keys: [name, description, disable-model-invocation]
