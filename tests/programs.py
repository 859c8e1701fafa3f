"""What the tests of whole programs share. They run in the build folder."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path.cwd()
SOURCE = Path(__file__).resolve().parent.parent
DATA = BUILD / "share/spirv-mutate"
SEEDS = DATA / "seeds"
COMMAND = BUILD / "bin/spirv-mutate"


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="spvmut test $(x) ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_program(self, *argv, status=0, **variables):
        """Runs in the test's folder. A status of None accepts any."""
        result = subprocess.run(
            [str(word) for word in argv],
            cwd=self.folder,
            env={**os.environ, "SPVMUT_DRIVER": "llvmpipe", **variables},
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
            check=False,
        )
        if status is not None:
            self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def write(self, name, data):
        (self.folder / name).write_bytes(data)
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def findings(self, folder):
        """Each finding's JSON, with its folder as `path`."""
        paths = sorted((self.folder / folder).glob("*/finding.json"))
        return [{**json.loads(path.read_text()), "path": path.parent} for path in paths]
