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


class ShaderTest(ProgramTest):
    def compile(self, body, declarations="", size=1, stage="comp", name="a.spv"):
        """`body` is GLSL for main, which has a buffer of 16 words, `w`, and its index `id`."""
        extensions = [
            "EXT_buffer_reference",
            "EXT_demote_to_helper_invocation",
            "EXT_shader_explicit_arithmetic_types",
            "EXT_shader_16bit_storage",
            "KHR_shader_subgroup_arithmetic",
        ]
        source = "#version 450\n" + "".join(f"#extension GL_{e} : require\n" for e in extensions)
        if stage == "comp":
            source += f"layout(local_size_x = {size}) in;\n#define id gl_LocalInvocationIndex\n"
        source += "layout(binding = 0) buffer W { uint w[16]; };\n"
        source += f"{declarations}\nvoid main() {{ {body} }}\n"
        path = self.write(f"a.{stage}", source.encode())
        self.run_program("glslangValidator", "--target-env", "vulkan1.1", path, "-o", name)
        return name

    def result_of(self, path, words, *options, status=0):
        buffer = "--buffer=0:0=" + ",".join(map(str, words))
        result = self.run_program(COMMAND, "run", path, "--json", buffer, *options, status=status)
        return json.loads(result.stdout)
