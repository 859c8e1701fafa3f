#!/usr/bin/env python3
"""Checks that each finding of a hunt shows through its repro.sh, and a wrong value in a compute
module through its Amber script, whose expectations must hold for the original.

    reproduce.py BUILD DIR

The stock tools come from PATH, or from SPIRV_OPT and the like, and should be the release that BUILD
links. Findings that have no repro.sh are described first, in a copy.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

BEYOND_AMBER = "shows; its images or physical pointers rule out an Amber script"
GOOD = ("shows", "shows, in Amber too", "needs a special build", BEYOND_AMBER)


def run(*argv: object, cwd: Path, env: dict[str, str]) -> "subprocess.CompletedProcess[bytes]":
    words = [str(word) for word in argv]
    return subprocess.run(words, cwd=cwd, env=env, capture_output=True, timeout=600, check=False)


def original_script(folder: Path, finding: dict[str, str]) -> bytes:
    script = (folder / "repro.amber").read_bytes()
    if finding.get("command"):
        module = (folder / "module.spvasm").read_bytes().replace(b"END", b"E\\ND")
        head, rest = script.split(b"\n; SPIR-V\n", 1)
        return head + b"\n" + module + rest[rest.index(b"END") :]
    return re.sub(rb"\n  SHADER_OPTIMIZATION shader\n(    -.*\n)+  END", b"", script)


def judge(folder: Path, command: Path, cwd: Path, env: dict[str, str]) -> str:
    """One of GOOD, or else what is wrong."""
    finding = json.loads((folder / "finding.json").read_text())
    env = env | {"SPIRV_MUTATE": str(command)}
    result = run(folder / "repro.sh", cwd=cwd, env=env)
    if result.returncode == 0 and b"needs a build with" in result.stderr:
        return "needs a special build"
    if result.returncode != 1:
        return f"repro.sh gives {result.returncode}"
    if finding["kind"] != "wrong-value":
        return "shows"
    script = folder / "repro.amber"
    if not script.exists():
        text = (folder / "module.spvasm").read_bytes()
        if b"OpEntryPoint GLCompute" not in text:
            return "shows"
        is_beyond = b"OpTypeImage" in text or b"PhysicalStorageBuffer" in text
        return BEYOND_AMBER if is_beyond else "no Amber script"
    on = ["--on", finding["driver"]] if "driver" in finding else []
    status = run(command, "run", script, *on, cwd=cwd, env=env).returncode
    # A tool's output has no original beside it, so what it leaves undefined gives no verdict.
    if status != 1 and not (status == 3 and finding.get("command")):
        return f"the Amber script gives {status}"
    original = cwd / "original.amber"
    original.write_bytes(original_script(folder, finding))
    size = re.search(rb"^# .* with subgroups of (\d+)", script.read_bytes(), re.MULTILINE)
    options = ["--subgroup-size", size[1].decode()] if size else []
    status = run(command, "run", original, *options, cwd=cwd, env=env).returncode
    return f"the original gives {status} in Amber" if status else "shows, in Amber too"


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    build, hunt = (Path(word).resolve() for word in sys.argv[1:])
    paths = sorted(hunt.glob("findings/[!.]*/finding.json")) or sorted(
        hunt.glob("[!.]*/finding.json")
    )
    results: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for path in paths:
            folder = Path(shutil.copytree(path.parent, scratch / "findings" / path.parent.name))
            if not (folder / "repro.sh").exists():
                subprocess.run([build / "bin/describe-findings", folder], check=True)
            result = judge(folder, build / "bin/spirv-mutate", scratch, dict(os.environ))
            results[result] += 1
            if result not in GOOD:
                print(f"{folder.name}: {result}", flush=True)
    for result, count in results.most_common():
        print(f"{count:5} {result}")
    return not results or any(result not in GOOD for result in results)


if __name__ == "__main__":
    sys.exit(main())
