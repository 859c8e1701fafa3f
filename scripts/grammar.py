"""Reads the SPIRV-Headers grammar, for the table and dictionary generators."""

import json
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def load(directory: Path, name: str = "spirv.core") -> Json:
    grammar: Json = json.loads((directory / f"{name}.grammar.json").read_text(encoding="utf-8"))
    return grammar


def instructions(grammar: Json) -> dict[int, Json]:
    """One entry per opcode: old grammars list each alias as an instruction of its own."""
    by_opcode: dict[int, Json] = {}
    for instruction in grammar["instructions"]:
        by_opcode.setdefault(instruction["opcode"], instruction)
    return dict(sorted(by_opcode.items()))
