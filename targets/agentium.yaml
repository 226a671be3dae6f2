# yaml-language-server: $schema=../schemas/target.schema.json
name: agentium
title: Agentium
format: agentium
sources:
  - https://github.com/agentiumOS/agentium, 2.6.0
evidence: { manualOnly: docs, limits: docs, syntax: docs }
tools: { only: [] }
