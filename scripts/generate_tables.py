"""Writes the tables that mutator/ir/grammar.h declares.

Usage: generate_tables.py GRAMMAR_DIRECTORY OUTPUT
"""

import sys
from pathlib import Path

import grammar
from grammar import Json

SECTIONS = {
    "OpCapability": "CAPABILITIES",
    "OpExtension": "EXTENSIONS",
    "OpExtInstImport": "IMPORTS",
    "OpMemoryModel": "MEMORY_MODEL",
    "OpEntryPoint": "ENTRY_POINTS",
    "OpExecutionMode": "EXECUTION_MODES",
    "OpExecutionModeId": "EXECUTION_MODES",
    "OpString": "SOURCES",
    "OpSource": "SOURCES",
    "OpSourceContinued": "SOURCES",
    "OpSourceExtension": "SOURCES",
    "OpName": "NAMES",
    "OpMemberName": "NAMES",
    "OpModuleProcessed": "PROCESSES",
}

# The grammar does not say which instructions end a block.
TERMINATORS = {
    "OpBranch",
    "OpBranchConditional",
    "OpSwitch",
    "OpReturn",
    "OpReturnValue",
    "OpKill",
    "OpUnreachable",
    "OpTerminateInvocation",
    "OpIgnoreIntersectionKHR",
    "OpTerminateRayKHR",
    "OpEmitMeshTasksEXT",
    "OpAbortKHR",
}

# Tails that depend on more than the kinds of their operands.
SPECIAL_TAILS = {
    "OpEntryPoint": (2, "STRING_THEN_IDS"),
    "OpSwitch": (2, "SWITCH_CASES"),
    "OpSpecConstantOp": (1, "NESTED_OPCODE"),
    "OpExtInst": (2, "EXTENDED"),
    "OpExtInstWithForwardRefsKHR": (2, "EXTENDED"),
    "OpGroupMemberDecorate": (1, "ID_LITERAL_PAIRS"),
}

MAX_PREFIX = 31


def section(instruction: Json) -> str:
    name: str = instruction["opname"]
    if name in SECTIONS:
        return SECTIONS[name]
    if instruction["class"] == "Annotation":
        return "ANNOTATIONS"
    if name.startswith(("OpType", "OpConstant", "OpSpecConstant")):
        return "DECLARATIONS"
    return "ANY"


def parameter_kinds(kind: Json, opname: str) -> set[bool]:
    """Whether the words that may follow an enumerant are ids (True), literals, or both."""
    if kind["kind"] in ("Decoration", "ExecutionMode"):
        return {"Id" in opname}
    return {
        parameter["kind"].startswith("Id")
        for enumerant in kind.get("enumerants", [])
        for parameter in enumerant.get("parameters", [])
    }


def layout(name: str, operands: list[Json], kinds: dict[str, Json]) -> tuple[list[bool], str]:
    """Which words at fixed positions are ids, and what the words after them are."""
    is_id = [operand["kind"].startswith("Id") for operand in operands]
    if name in SPECIAL_TAILS:
        count, tail = SPECIAL_TAILS[name]
        return is_id[:count], tail
    for index, operand in enumerate(operands):
        kind = kinds[operand["kind"]]
        parameters = parameter_kinds(kind, name)
        rest = operands[index:]
        if index == MAX_PREFIX:
            return is_id[:index], "OPAQUE"
        if all(other["kind"] == "MemoryAccess" for other in rest):
            return is_id[:index], "MEMORY_ACCESS"
        if kind["kind"] == "PairIdRefIdRef" or (is_id[index] and operand.get("quantifier") == "*"):
            return is_id[:index], "IDS"
        if parameters == {True} and len(rest) == 1:
            return is_id[: index + 1], "IDS"
        if True in parameters or kind["category"] == "Composite":
            return is_id[:index], "OPAQUE"
        if parameters or kind["kind"] == "LiteralString":
            return is_id[:index], "OPAQUE" if any(is_id[index:]) else "LITERALS"
        if operand.get("quantifier") == "*" or kind["kind"] == "LiteralContextDependentNumber":
            return is_id[:index], "LITERALS"
    # A later grammar may add optional operands.
    return is_id, "OPAQUE"


def shape(instruction: Json, kinds: dict[str, Json]) -> str:
    name = instruction["opname"]
    everything = instruction.get("operands", [])
    operands = [o for o in everything if o["kind"] not in ("IdResultType", "IdResult")]
    is_id, tail = layout(name, operands, kinds)
    while tail == "LITERALS" and is_id and not is_id[-1]:
        is_id.pop()
    mask = sum(1 << index for index, value in enumerate(is_id) if value)
    flags = {
        "OP_KNOWN": True,
        "OP_HAS_TYPE": any(o["kind"] == "IdResultType" for o in everything),
        "OP_HAS_RESULT": any(o["kind"] == "IdResult" for o in everything),
        "OP_ENDS_BLOCK": name in TERMINATORS,
        "OP_ANNOTATES": name.startswith(("OpDecorate", "OpMemberDecorate"))
        or section(instruction) == "NAMES",
    }
    fields = {
        "id_mask": hex(mask),
        "flags": " | ".join(flag for flag, is_set in flags.items() if is_set),
        "section": f"SECTION_{section(instruction)}",
        "tail": f"TAIL_{tail}",
        "prefix": len(is_id),
        "required": sum("quantifier" not in operand for operand in operands),
    }
    return ", ".join(f".{field} = {value}" for field, value in fields.items())


def version_word(enumerant: Json) -> str:
    major, _, minor = enumerant.get("version", "1.0").partition(".")
    return hex(int(major) << 16 | int(minor) << 8) if minor else "UINT32_MAX"


def capability_tables(enumerants: list[Json]) -> list[str]:
    """Old grammars list each alias as an enumerant of its own, and new ones under "aliases"."""
    names = {
        name: entry["value"]
        for entry in enumerants
        for name in [entry["enumerant"], *entry.get("aliases", [])]
    }
    versions = {entry["value"]: version_word(entry) for entry in reversed(enumerants)}
    return [
        f"const uint32_t capability_name_count = {len(names)};",
        "const struct capability_name capability_names[] = {",
        *(f'    {{"{name}", {value}}},' for name, value in names.items()),
        "};",
        "uint32_t capability_core_version(uint32_t capability)\n{\n    switch (capability) {",
        *(f"    case {value}: return {word};" for value, word in sorted(versions.items())),
        "    default: return UINT32_MAX;\n    }\n}",
    ]


def tables(core: Json) -> str:
    kinds = {kind["kind"]: kind for kind in core["operand_kinds"]}
    by_opcode = grammar.instructions(core)
    access = {
        int(enumerant["value"], 16): [p["kind"] for p in enumerant.get("parameters", [])]
        for enumerant in kinds["MemoryAccess"]["enumerants"]
    }
    takes_id = sum(bit for bit, taken in access.items() if taken and taken[0].startswith("Id"))
    takes_word = sum(bit for bit, taken in access.items() if taken)
    lines = [
        "/* Generated by scripts/generate_tables.py. */",
        '#include "mutator/ir/grammar.h"',
        "const struct mask_shape memory_access_shape =",
        f"    {{{sum(access)}, {takes_word}, {takes_id}}};",
        f"const uint32_t op_shape_count = {max(by_opcode) + 1};",
        "const struct op_shape op_shapes[] = {",
        *(f"    [{op}] = {{{shape(entry, kinds)}}}," for op, entry in by_opcode.items()),
        "};",
        *capability_tables(kinds["Capability"]["enumerants"]),
        "const char *op_name(uint32_t op)\n{\n    switch (op) {",
        *(f'    case {op}: return "{entry["opname"]}";' for op, entry in by_opcode.items()),
        '    default: return "an unknown instruction";\n    }\n}\n',
    ]
    return "\n".join(lines)


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(tables(grammar.load(Path(sys.argv[1]))), encoding="utf-8")
