# yaml-language-server: $schema=../schemas/target.schema.json
name: copilot-studio
title: Copilot Studio
format: openapi
sources:
  - https://learn.microsoft.com/microsoft-copilot-studio/agent-extend-action-rest-api (documented, not run)
evidence: { manualOnly: docs, limits: docs, syntax: docs }
manualOnly: confirmation
instructions: { filesByPath: true }
tools: { only: [WebSearch] }
openapi:
  version: "2.0" # it converts version 3 down on import
  needsServer: true
  parameterPlaces: [path, query, header]
