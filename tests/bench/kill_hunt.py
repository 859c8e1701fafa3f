#!/usr/bin/env python3
"""Kills a hunt at random moments, and checks that it resumes with every finding whole.

kill_hunt.py BIN/spirv-mutate DIR [--kills 20] [--longest 10] [-- HUNT OPTIONS]
"""

import argparse
import contextlib
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path


def raw_signatures(out):
    """Those that the findings stand for. Raises an error if a finding is not whole."""
    names = set()
    for folder in (out / "findings").glob("*"):
        finding = json.loads((folder / "finding.json").read_text())
        module = folder / "module.spv"
        subprocess.run(["spirv-val", "--target-env", finding["env"], module], check=True)
        if finding["count"] < 1 or ("reduced" in finding) != (folder / "unreduced.spv").exists():
            raise AssertionError(f"{folder} is not whole")
        names |= set(finding["sources"])
    return names


def has_processes_in(out):
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with contextlib.suppress(OSError):
            if link.readlink() == out:
                return True
    return False


def kill_and_resume(hunt, out, moments, environment=None):
    """`hunt` is a command without --time and --out. Returns the raw signatures at the end."""
    known = set()

    def check():
        nonlocal known
        found = raw_signatures(out)
        if not known <= found:
            raise AssertionError(f"lost: {known - found}")
        known = found

    argv = [*hunt, "--out", out, "--time"]
    for moment in moments:
        with subprocess.Popen([*argv, "600"], stdout=subprocess.DEVNULL, env=environment) as run:
            time.sleep(moment)
            if run.poll() is not None:
                raise AssertionError(f"the hunt ended by itself, with status {run.returncode}")
            run.kill()
        deadline = time.monotonic() + 30
        while has_processes_in(out.resolve()):
            if time.monotonic() > deadline:
                raise AssertionError("a process outlived its hunt")
            time.sleep(0.05)
        check()
    last = subprocess.run([*argv, "3"], stdout=subprocess.DEVNULL, env=environment, check=False)
    check()
    if last.returncode != 1:
        raise AssertionError(f"the last hunt ended with status {last.returncode}")
    return known


def main():
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=os.path.abspath)
    parser.add_argument("out", type=Path)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--longest", type=float, default=10, help="seconds before a kill")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args(sys.argv[1:split])
    chance = random.Random(given.seed)
    moments = [chance.uniform(0, given.longest) for _ in range(given.kills)]
    hunt = [given.command, "hunt", *(sys.argv[split + 1 :] or ["--target=opt"])]
    known = kill_and_resume(hunt, given.out, moments)
    print(f"{given.kills} kills: {len(known)} raw signatures, none lost, every finding whole")


if __name__ == "__main__":
    main()
