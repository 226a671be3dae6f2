# yaml-language-server: $schema=../schemas/target.schema.json
name: ir
title: panskill IR
format: ir
sources:
  - schemas/skill.ir.schema.json
evidence: { manualOnly: docs, limits: docs, syntax: docs }
manualOnly: field
