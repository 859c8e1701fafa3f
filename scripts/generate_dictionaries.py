"""Writes dictionaries of SPIR-V's tokens, in the format that libFuzzer and AFL++ share.

Usage: generate_dictionaries.py GRAMMAR_DIRECTORY OUTPUT_DIRECTORY
"""

import struct
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import grammar
from grammar import Json

IMPORTS = ["GLSL.std.450", "OpenCL.std", "NonSemantic.Shader.DebugInfo.100"]
MAX_TOKEN_BYTES = 64  # libFuzzer refuses a dictionary with a longer one


def word(value: int) -> bytes:
    return struct.pack("<I", value)


def enumerants(core: Json) -> Iterator[Json]:
    for kind in core["operand_kinds"]:
        yield from kind.get("enumerants", [])


def strings(core: Json) -> list[str]:
    entries = [*core["instructions"], *enumerants(core)]
    return IMPORTS + [name for entry in entries for name in entry.get("extensions", [])]


def binary_tokens(core: Json) -> Iterator[bytes]:
    yield word(int(core["magic_number"], 16))
    for minor in range(core["minor_version"] + 1):
        yield word(1 << 16 | minor << 8)
    for opcode, instruction in grammar.instructions(core).items():
        operands = instruction.get("operands", [])
        required = sum("quantifier" not in operand for operand in operands)
        for count in range(required, len(operands) + 1):
            yield word((1 + count) << 16 | opcode)
    for enumerant in enumerants(core):
        yield word(int(str(enumerant["value"]), 0))
    for text in strings(core):
        yield text.encode() + bytes(4 - len(text) % 4)


def text_tokens(core: Json, glsl: Json) -> Iterator[bytes]:
    for entry in [*core["instructions"], *glsl["instructions"], *enumerants(core)]:
        for name in [entry.get("opname") or entry["enumerant"], *entry.get("aliases", [])]:
            yield name.encode()
    for text in strings(core):
        yield f'"{text}"'.encode()


def escape(byte: int) -> str:
    return chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\x{byte:02x}"


def write(path: Path, tokens: Iterable[bytes]) -> None:
    usable = sorted({token for token in tokens if len(token) <= MAX_TOKEN_BYTES})
    lines = ['"' + "".join(map(escape, token)) + '"\n' for token in usable]
    path.write_text("# Generated from the SPIRV-Headers grammar.\n" + "".join(lines), "ascii")


def main(source: Path, output: Path) -> None:
    core = grammar.load(source)
    glsl = grammar.load(source, "extinst.glsl.std.450")
    output.mkdir(parents=True, exist_ok=True)
    write(output / "spirv-binary.dict", binary_tokens(core))
    write(output / "spirv-text.dict", text_tokens(core, glsl))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
