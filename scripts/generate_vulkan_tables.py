"""Writes what harnesses/targets/vulkan_tables.h declares, from Vulkan's registry."""

import re
import sys
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import grammar

# What shaders or pipelines use, beyond what the registry ties to SPIR-V.
ALSO_WANTED = {
    "VK_EXT_scalar_block_layout",
    "VK_EXT_subgroup_size_control",
    "VK_KHR_driver_properties",
    "VK_KHR_maintenance4",
    "VK_KHR_pipeline_executable_properties",
    "VK_KHR_shader_subgroup_extended_types",
    "VK_KHR_spirv_1_4",
    "VK_KHR_uniform_buffer_standard_layout",
    "VK_KHR_zero_initialize_workgroup_memory",
}
# Vulkan forbids each of these beside a later extension that does the same.
SUPERSEDED = {
    "VK_EXT_buffer_device_address",
    "VK_EXT_fragment_density_map",
    "VK_NV_shading_rate_image",
}
NEVER = "UINT32_MAX"


def select(parent: Element, path: str) -> list[Element]:
    """Leaves out what belongs only to Vulkan SC."""
    return [e for e in parent.iterfind(path) if "vulkan" in e.get("api", "vulkan").split(",")]


def name_of(element: Element) -> str:
    return element.get("name") or element.findtext(".//name") or ""


def version_macro(number: str) -> str:
    return f"VK_API_VERSION_{number.replace('.', '_')}"


def core_versions(registry: Element, kind: str) -> dict[str, str]:
    return {
        name_of(item): version.attrib["number"]
        for version in reversed(select(registry, "feature"))
        for item in select(version, f"require/{kind}")
    }


def wanted_extensions(registry: Element) -> list[Element]:
    known = {
        name_of(extension): extension
        for extension in registry.iterfind("extensions/extension[@type='device']")
        if "vulkan" in extension.attrib["supported"].split(",") and not extension.get("platform")
    }
    names = set(ALSO_WANTED)
    for enable in registry.iterfind("*/*/enable"):
        names.update(enable.get("extension", enable.get("requires", "")).split(","))
    wanted: set[str] = set()
    while pending := (names & known.keys()) - SUPERSEDED - wanted:
        wanted |= pending
        for name in pending:
            needs = known[name].get("depends", known[name].get("requires", ""))
            names.update(re.findall(r"\w+", needs))
    return [known[name] for name in sorted(wanted)]


def feature_groups(registry: Element, extensions: list[Element]) -> list[str]:
    types = {name_of(type_): type_ for type_ in select(registry, "types/type")}
    core = core_versions(registry, "type")
    providers: dict[str, list[str]] = {}
    for extension in extensions:
        for item in select(extension, "require/type"):
            name = types[name_of(item)].get("alias", name_of(item))
            providers.setdefault(name, []).append(f'"{name_of(extension)}"')

    def row(structure: str, since: str, until: str, by: list[str], members: list[Element]) -> str:
        names = ", ".join(f'"{name_of(member)}"' for member in members)
        return f"{{{structure}, {since}, {until}, {{{', '.join(by) or 0}}}, {{{names}}}}}"

    first = select(types["VkPhysicalDeviceFeatures"], "member")
    rows = [row("VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2", "0", NEVER, [], first)]
    for name, type_ in types.items():
        is_wanted = name in core or name in providers
        if not is_wanted or "VkPhysicalDeviceFeatures2" not in type_.get("structextends", ""):
            continue
        since = version_macro(core[name]) if name in core else NEVER
        # From 1.2 on, one structure holds all of a version's features, and displaces the others.
        is_displaced = name in core and not re.search(r"Vulkan1\dFeatures", name)
        until = version_macro(max(core[name], "1.2")) if is_displaced else NEVER
        tag, _, *members = select(type_, "member")
        rows.append(row(tag.attrib["values"], since, until, providers.get(name, []), members))
    return rows


def enablers(item: Element, capability: int, name: str) -> list[str]:
    rows = []
    for enable in item.iterfind("enable"):
        is_bit = enable.get("member") == "subgroupSupportedOperations"
        bit = enable.attrib["value"] if is_bit else "0"
        feature = "" if is_bit else enable.get("feature", enable.get("member"))
        bases = enable.get("requires") or enable.get("version") or enable.attrib["extension"]
        for base in bases.replace("VK_API_", "VK_").split(","):
            quoted = f'"{feature}"' if feature else "NULL"
            rows.append(f'{{"{name}", "{base}", {quoted}, {bit}, {capability}}}')
    return rows


def capability_enablers(registry: Element, headers: Path) -> list[str]:
    kinds = {kind["kind"]: kind for kind in grammar.load(headers)["operand_kinds"]}
    items = {name_of(item): item for item in registry.iterfind("*/spirvcapability")}
    spellings: dict[int, list[str]] = {}
    for capability in kinds["Capability"]["enumerants"]:
        names = spellings.setdefault(capability["value"], [])
        names += [capability["enumerant"], *capability.get("aliases", [])]
    rows = []
    for value, names in spellings.items():
        ways = [row for n in names if n in items for row in enablers(items[n], value, names[0])]
        rows += ways or [f'{{"{names[0]}", "nothing", NULL, 0, {value}}}']
    return rows


def forwarders(registry: Element) -> list[str]:
    core = core_versions(registry, "command")
    lines = []
    for command in select(registry, "commands/command[proto]"):
        name, result = name_of(command), command.findtext("proto/type")
        if name not in core:
            continue
        parameters = select(command, "param")
        declared = ", ".join("".join(parameter.itertext()) for parameter in parameters)
        passed = ", ".join(name_of(parameter) for parameter in parameters)
        keyword = "" if result == "void" else "return"
        lines.append(f"FORWARD({result}, {name}, ({declared}), {keyword}, ({passed}))")
    return lines


def table(type_: str, name: str, rows: list[str]) -> list[str]:
    return [f"const {type_} {name}[] = {{", *(f"    {row}," for row in rows), "    {0}};"]


def main(registry_path: str, headers: str, output: str) -> None:
    registry = ElementTree.parse(registry_path).getroot()
    extensions = wanted_extensions(registry)
    spirv_extensions = [
        row
        for item in registry.iterfind("*/spirvextension")
        for row in enablers(item, 0, name_of(item))
    ]
    names = ", ".join(f'"{name_of(extension)}"' for extension in extensions)
    lines = [
        '#include "harnesses/targets/vulkan_tables.h"',
        f"const char *const vulkan_wanted_extensions[] = {{{names}, NULL}};",
        *table("struct feature_group", "vulkan_features", feature_groups(registry, extensions)),
        *table(
            "struct enabler", "vulkan_capabilities", capability_enablers(registry, Path(headers))
        ),
        *table("struct enabler", "vulkan_spirv_extensions", spirv_extensions),
        *forwarders(registry),
    ]
    Path(output).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
