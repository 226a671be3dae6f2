# yaml-language-server: $schema=../schemas/target.schema.json
name: aeon
title: Aeon
format: aeon
sources:
  - The README of @aeonbrain/skill-schema (documented, not run)
evidence: { manualOnly: docs, limits: docs, syntax: docs }
names: { alphabet: ascii-kebab }
manualOnly: field # the trigger pattern explicit-call
instructions: { filesByPath: true }
tools: { only: [] }
