# yaml-language-server: $schema=../schemas/target.schema.json
name: openapi
title: OpenAPI 3.1
format: openapi
sources:
  - https://spec.openapis.org/oas/v3.1.0
evidence: { manualOnly: docs, limits: docs, syntax: docs }
readBy: anyone
manualOnly: advisory-confirmation # x-openai-isConsequential, which a client may ignore
instructions: { filesByPath: true }
tools: { only: [] }
openapi:
  version: 3.1.0
