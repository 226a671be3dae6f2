# yaml-language-server: $schema=../schemas/target.schema.json
name: droid
aliases: [factory, factory-droid, factorydroid]
title: Factory Droid
format: skill-md
sources:
  - https://docs.factory.ai/cli/configuration/skills
  - Droid 0.215.0, run against a mock model
evidence: { folders: run, manualOnly: run, limits: run, syntax: run }
folders:
  project: [.factory/skills, .agents/skills, .agent/skills]
  user: [.factory/skills, .agents/skills, .agent/skills]
  own: [.factory/skills]
markers: [.factory]
names: { alphabet: ascii-kebab }
manualOnly: field
drops: [unfit-name, no-body]
header:
  keys: [name, description, disable-model-invocation]
