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

    def environment(self):
        """With none of the user's configurations of drivers."""
        own = {"SPVMUT_DRIVER": "llvmpipe", "SPVMUT_DRIVERS_FILE": "", "XDG_CONFIG_HOME": "none"}
        return {**os.environ, **own}

    def run_program(self, *argv, status=0, **variables):
        """Runs in the test's folder. A status of None accepts any."""
        result = subprocess.run(
            [str(word) for word in argv],
            cwd=self.folder,
            env=self.environment() | variables,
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


class DriverTest(ShaderTest):
    """Its configurations are lavapipe, with or without the faults of planted/driver.c."""

    def setUp(self):
        super().setUp()
        self.configure()

    def environment(self):
        return super().environment() | {"SPVMUT_DRIVERS_FILE": "drivers.json"}

    def configure(self, **drivers):
        drivers = {name: {"device": "llvmpipe", **entry} for name, entry in drivers.items()}
        self.write("drivers.json", json.dumps({"drivers": drivers}).encode())

    def planted(self, fault, **variables):
        icd = {"library_path": str(BUILD / "lib/libplanted-driver.so"), "api_version": "1.3.0"}
        self.write(
            "planted.json", json.dumps({"file_format_version": "1.0.0", "ICD": icd}).encode()
        )
        variables |= {"PLANT": fault, "PLANT_LIBRARY": "libvulkan_lvp.so"}
        return {"icd": "planted.json", "env": variables, "timeout": 0.3 if fault == "hang" else 60}
