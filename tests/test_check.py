"""check: real faults of spirv-opt, planted ones, and changes that are no fault."""

import os
import re
import sys

from programs import COMMAND, SOURCE, ShaderTest

# An optimizer that ignores its input, and writes the module that the test has put ready.
SUBSTITUTE = f"""#!{sys.executable}
import shutil, sys
shutil.copy("after.spv", sys.argv[-1])
"""
FLOATS = "float a = uintBitsToFloat(w[0]), b = uintBitsToFloat(w[1]), c = uintBitsToFloat(w[2]);"


def faults(folder):
    for path in sorted((SOURCE / "tests/faults" / folder).iterdir()):
        yield path, dict(re.findall(r"^; (\w+): (.*)", path.read_text(), re.MULTILINE))


class RealFaults(ShaderTest):
    """CURRENT_SPIRV_OPT names the program of 2026.4, to use instead of the system's."""

    def test_each_is_found_in_the_release_that_has_it(self):
        program, release = os.environ.get("CURRENT_SPIRV_OPT"), "2026.4"
        if not program:
            version = self.run_program("pkg-config", "--modversion", "SPIRV-Tools", status=None)
            program, release = "spirv-opt", version.stdout[:6]
        if release not in ("2023.1", "2026.4"):
            self.skipTest(f"the faults of {release} are not known")
        for folder in ("fixed", "open"):
            for path, case in faults(folder):
                is_fine = folder == "fixed" if release == "2026.4" else "is fine" in case["what"]
                options = [f"--opt={case['opt']}", "--spirv-opt", program]
                with self.subTest(path.name):
                    result = self.run_program(COMMAND, "check", path, *options, status=1 - is_fine)
                    self.assertIn("nothing found" if is_fine else case["kind"], result.stdout)

    def test_the_interpreter_computes_what_each_expects(self):
        for path, case in [*faults("fixed"), *faults("open")]:
            if "expect" in case:
                expected = [int(word, 0) for word in case["expect"].split()]
                words = self.result_of(path, case["in"].split())["buffers"]["0:0"]
                self.assertEqual(words[: len(expected)], expected, path.name)

    def test_the_modules_that_drivers_get_wrong_are_valid_and_defined(self):
        for path, _ in faults("drivers"):
            self.assertEqual(self.run_program(COMMAND, "run", path).stdout[:3], "ok,", path.name)

    def test_the_linked_optimizer_is_blamed_for_the_first_pass_that_goes_wrong(self):
        path = SOURCE / "tests/faults/open/unroll-drops-last-header-run.spvasm"
        flags = "--opt=--strip-debug --loop-unroll --ccp"
        result = self.run_program(COMMAND, "check", path, flags, "--buffer=0:0=10", status=1)
        self.assertIn("word 0: expected 0x0000000e (14), actual 0x0000000d (13)", result.stdout)
        self.assertTrue(result.stdout.endswith("=vulkan1.1 --loop-unroll\n"), result.stdout)
        path = SOURCE / "tests/faults/open/fusion-not-equal-test.spvasm"
        result = self.run_program(COMMAND, "check", path, "--opt=--loop-fusion=100", status=1)
        self.assertIn("crash", result.stdout)


class Oracle(ShaderTest):
    def program(self, text):
        self.write("an opt", text.encode())
        (self.folder / "an opt").chmod(0o755)
        return ["--spirv-opt", "./an opt"]

    def check(self, before, after, status, *options, **shader):
        self.compile(before, name="before.spv", **shader)
        self.compile(after, name="after.spv", **shader)
        argv = [COMMAND, "check", "before.spv", *self.program(SUBSTITUTE), *options]
        return self.run_program(*argv, status=status).stdout

    def check_floats(self, before, after, status):
        store = "w[3] = floatBitsToUint(r);"
        self.check(f"{FLOATS} {before}; {store}", f"{FLOATS} {after}; {store}", status)

    def test_a_difference_at_one_edge_value_is_found(self):
        self.check("w[1] = w[0] + 1 > w[0] ? 1 : 0;", "w[1] = 1;", 1)
        self.check("w[1] = -int(w[0]) < 0 ? 1 : 0;", "w[1] = int(w[0]) > 0 ? 1 : 0;", 1)

    def test_a_lost_or_extra_store_is_found(self):
        self.assertIn("word 5", self.check("w[1] = 7; w[5] = 9;", "w[1] = 7;", 1))
        self.assertIn("word 5", self.check("w[1] = 7;", "w[1] = 7; w[5] = 9;", 1))

    def test_what_was_undefined_may_become_anything_but_not_the_reverse(self):
        self.check("uint u; w[0] = u;", "w[0] = 5;", 0)
        self.assertIn("undefined", self.check("w[0] = 0;", "uint u; w[0] = u;", 1))
        self.assertIn("bounds", self.check("w[0] = 0;", "w[w[1] | 4096] = 0;", 1))

    def test_an_output_may_leave_the_interface_only_if_no_code_changes_it(self):
        text = """OpCapability Shader\nOpMemoryModel Logical GLSL450
            OpEntryPoint Fragment %main "main" {}\nOpExecutionMode %main OriginUpperLeft
            OpDecorate %out Location 0\n%void = OpTypeVoid\n%fn = OpTypeFunction %void
            %int = OpTypeInt 32 1\n%one = OpConstant %int 1\n%two = OpConstant %int 2
            %pointer = OpTypePointer Output %int\n%out = OpVariable %pointer Output {}
            %main = OpFunction %void None %fn\n%entry = OpLabel\n{}\nOpReturn\nOpFunctionEnd"""
        for code, after, status in [
            ("", ("", "%one", ""), 0),
            ("", ("%out", "", ""), 1),
            ("OpStore %out %two", ("", "%one", ""), 1),
        ]:
            self.write("a.spvasm", text.format("%out", "%one", code).encode())
            self.write("b.spvasm", text.format(*after).encode())
            self.run_program("spirv-as", "--target-env", "vulkan1.0", "b.spvasm", "-o", "b.spv")
            self.run_program(
                COMMAND,
                "check",
                "a.spvasm",
                "--command=sh -c 'cp b.spv $1' {in} {out}",
                status=status,
            )

    def test_speculation_is_no_fault(self):
        self.check(
            "if (w[1] != 0) w[2] = w[0] / w[1];",
            "uint q = w[0] / w[1]; if (w[1] != 0) w[2] = q;",
            0,
        )
        self.check("w[0] = 1;", "bool u; if (u) w[0] = 1; else w[0] = 1;", 0)

    def test_floats_may_be_rearranged(self):
        for before, after in [
            ("(a + b) + c", "a + (b + c)"),
            ("a * b + a * c", "a * (b + c)"),
            ("a + b - a", "b"),
            ("a * b / a", "b"),
            ("a / 3.0", "a * (1.0 / 3.0)"),
            ("a * b + c", "fma(a, b, c)"),
            ("a * 0.0", "0.0"),
            ("(a * 1e-30) * 1e-30 * 1e30", "a * 1e-30"),
            ("exp2(a) * exp2(b)", "exp2(a + b)"),
            ("a + b < c ? 1.0 : 2.0", "a < c - b ? 1.0 : 2.0"),
        ]:
            with self.subTest(before):
                self.check_floats(f"float r = {before}", f"float r = {after}", 0)

    def test_but_not_miscomputed(self):
        for before, after in [
            ("float r = a + b", "float r = a - b"),
            ("float r = a / b", "float r = a / b * 1.0001"),
            ("float r = sin(a)", "float r = sin(a) + 0.01"),
            ("float r = a <= b ? 1.0 : 2.0", "float r = a < b ? 1.0 : 2.0"),
            ("precise float r = (a + 16777216.0) - 16777216.0", "float r = a"),
        ]:
            with self.subTest(before):
                self.check_floats(before, after, 1)

    def test_specialization_constants_vary_unless_they_are_frozen(self):
        constant = {"declarations": "layout(constant_id = 3) const uint n = 5;"}
        self.check("w[0] = n;", "w[0] = 5;", 1, **constant)
        self.check("w[0] = n;", "w[0] = 5;", 0, "--opt=--freeze-spec-const", **constant)
        self.check("w[0] = n;", "w[0] = 6;", 1, "--opt=--freeze-spec-const", **constant)

    def test_fragment_outputs_samples_and_discards(self):
        stage = {
            "stage": "frag",
            "declarations": "layout(location = 0) in vec2 p; layout(location = 0) out vec4 o;"
            "layout(binding = 1) uniform sampler2D s;",
        }
        self.check("o = texture(s, p);", "o = textureOffset(s, p, ivec2(0));", 0, **stage)
        self.check("o = texture(s, p / 3.0);", "o = texture(s, p * (1.0 / 3.0));", 0, **stage)
        self.check("o = texture(s, p);", "o = texture(s, p.yx);", 1, **stage)
        self.check("o = p.xyxy; if (p.x < 0) discard;", "o = p.xyxy;", 1, **stage)

    def test_a_race_or_endless_loop_is_inconclusive(self):
        racy = "w[0] = gl_LocalInvocationIndex;"
        self.assertIn("race", self.check(racy, "w[0] = 9;", 3, size=4))
        self.assertIn("fuel", self.check("w[0] = 1;", "for (;;) w[0]++;", 3, "--fuel=9000"))

    def test_an_optimizer_that_crashes_refuses_or_is_missing(self):
        self.compile("w[0] = 1;")
        for script, status, text in [("kill -SEGV $$", 1, "crash"), ("echo no; exit 1", 3, "no")]:
            options = self.program(f"#!/bin/sh\n{script}\n")
            result = self.run_program(COMMAND, "check", "a.spv", *options, status=status)
            self.assertIn(text, result.stdout)
        result = self.run_program(COMMAND, "check", "a.spv", "--spirv-opt=./none", status=2)
        self.assertIn("./none", result.stderr)
        for options in (["--opt=--typo"], ["--opt=-Oconfig=x", "--spirv-opt=spirv-opt"]):
            self.run_program(COMMAND, "check", "a.spv", *options, status=2)
