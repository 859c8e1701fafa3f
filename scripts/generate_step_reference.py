"""Rewrites the table in docs/steps.md from the list of steps.

Usage: generate_step_reference.py SPIRV_MUTATE
"""

import json
import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).resolve().parent.parent / "docs/steps.md"
HEADER = "| family | step | what it does | stands for |\n| --- | --- | --- | --- |\n"


def page_for(program: str) -> str:
    listing = subprocess.run([program, "steps", "--json"], capture_output=True, check=True)
    steps = json.loads(listing.stdout)
    families = list(dict.fromkeys(step["family"] for step in steps))
    rows = "".join(
        f"| {step['family']} | `{step['name']}` | {step['summary']} "
        f"| {', '.join(step['covers'])} |\n"
        for step in sorted(steps, key=lambda step: families.index(step["family"]))
    )
    table = re.compile(r"^\| family \|.*\n(\|.*\n)*", re.MULTILINE)
    return table.sub(lambda _: HEADER + rows, PAGE.read_text(), count=1)


if __name__ == "__main__":
    PAGE.write_text(page_for(sys.argv[1]))
