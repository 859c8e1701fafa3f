"""reduce, and what it shares with check: any tool as the target, blame, and findings' folders."""

import json
import re
import signal
import subprocess

from programs import BUILD, COMMAND, SOURCE, DriverTest, ShaderTest

BUSY = """
uint sum = 0;
for (uint i = 0; i < (w[1] & 7); i++) { sum += i * w[2]; if (sum > 99) break; }
w[8] = sum;
w[9] = w[4] > 3 ? w[5] ^ w[6] : w[5] / (w[6] | 1);
w[10] = uint(sqrt(float(w[7] & 255)));
"""
FAULTS = SOURCE / "tests/faults/open"
BACK = "--then=glslangValidator -V -S comp {in} -o {out}"


class Reducing(ShaderTest):
    def script(self, body, name="a tool"):
        self.write(name, f"#!/bin/sh\n{body}\n".encode())
        (self.folder / name).chmod(0o755)
        return f"./{name}"

    def tool(self, body):
        return f"--command='{self.script(body)}' {{in}} {{out}}"

    def reduce(self, path, *options):
        result = self.run_program(COMMAND, "reduce", path, "-o", "out.spv", *options, status=1)
        return result.stdout, self.assembly("out.spv")

    def assembly(self, path):
        return self.run_program("spirv-dis", "--no-header", path).stdout

    def raw(self, module, **keys):
        (self.folder / "raw").mkdir()
        self.write("raw/module.spv", self.read(module))
        keys = {"format": 1, "signature": "raw", "flags": [], "env": "vulkan1.1", **keys}
        self.write("raw/finding.json", json.dumps(keys).encode())

    def refine(self):
        self.run_program(BUILD / "tests/bench-reduce", "refine", "done", "raw")
        [finding] = self.findings("done")
        self.assertEqual(self.read("done/raw/unreduced.spv"), self.read("raw/module.spv"))
        self.assertTrue(finding["reduced"])
        return finding


class Tools(Reducing):
    def setUp(self):
        super().setUp()
        self.compile(BUSY, size=1)

    def test_a_miscompile_in_a_round_trip_is_found(self):
        there = 'spirv-cross -V "$1"'
        self.run_program(COMMAND, "check", "a.spv", self.tool(f'{there} >"$2"'), BACK)
        planted = self.tool(f"{there} | sed 's/ ^ / | /' >\"$2\"")
        result = self.run_program(COMMAND, "check", "a.spv", planted, BACK, status=1)
        self.assertIn("wrong-value: buffer 0:0, word 9", result.stdout)

    def test_crashes_are_told_from_refusals(self):
        report = "echo 'ERROR: AddressSanitizer: x\n    #0 0x1 in parse a.c:1'; exit 1"
        for body, status, text in [
            ("kill -ABRT $$", 1, "crash: a tool: Aborted"),
            ("echo 'panicked at src/a.rs:3'; exit 101", 1, "src/a.rs:3"),
            (report, 1, "crash: a tool: parse"),
            ("echo unsupported; exit 255", 3, "unsupported"),
            ('head -c 200 "$1" >"$2"', 1, "invalid-output"),
            ('echo text >"$2"', 0, "only a crash"),
            ('cp "$1" "$2"', 0, "nothing found"),
        ]:
            with self.subTest(body):
                argv = [COMMAND, "check", "a.spv", self.tool(body)]
                result = self.run_program(*argv, status=status, TMPDIR=str(self.folder))
                self.assertIn(text, result.stdout)
                self.run_program(*argv, "--bisect", status={3: 125}.get(status, status))

    def test_bad_commands_are_refused_and_never_blame_a_commit(self):
        for command, status in [("./none {in}", 125), ("cat", 128), ("cat '{in}", 128)]:
            self.run_program(COMMAND, "check", "a.spv", "--command", command, status=2)
            self.run_program(
                COMMAND, "check", "a.spv", "--bisect", "--command", command, status=status
            )

    def test_a_crash_is_reduced_without_undefined_behaviour(self):
        self.compile("uint a[4] = uint[](w[0], 1, 2, 3); w[8] = a[w[1] & 3] / (w[2] | 1);", size=1)
        tool = self.tool('spirv-dis "$1" | grep -q OpUDiv && kill -SEGV $$')
        _, assembly = self.reduce("a.spv", tool)
        self.assertIn("OpUDiv", assembly)
        self.assertNotIn("OpAccessChain", assembly)
        self.run_program(COMMAND, "run", "out.spv")

    def test_a_script_decides_and_the_workgroup_shrinks(self):
        self.compile("w[id] = id ^ 5;", size=8)
        script = self.script('spirv-dis "$1" | grep -q OpBitwiseXor')
        _, assembly = self.reduce("a.spv", "--script", script)
        self.assertIn("LocalSize 1 1 1", assembly)
        self.assertIn("OpBitwiseXor", assembly)
        self.assertNotIn("OpStore", assembly)
        never = self.script("exit 1")
        self.run_program(COMMAND, "reduce", "a.spv", "-o", "x", "--script", never, status=3)

    def test_a_needless_specialization_goes(self):
        self.compile("w[8] = w[0] ^ 5;", size=1)
        source = self.assembly("a.spv").replace("OpConstant %uint 5", "OpSpecConstant %uint 5")
        self.assertIn("OpSpecConstant", source)
        self.write("a.spvasm", source.encode())
        script = self.script('spirv-dis "$1" | grep -q "Constant %uint 5"')
        _, assembly = self.reduce("a.spvasm", "--script", script)
        self.assertNotIn("OpSpecConstant", assembly)

    def test_an_interrupt_leaves_the_best_result(self):
        body = 'echo >>tries; [ "$(wc -l <tries)" -lt 12 ] || { echo >ready; exec sleep 60; }'
        self.run_program("mkfifo", "ready")
        argv = [COMMAND, "reduce", "a.spv", "-o", "out.spv", "--script", self.script(body)]
        with subprocess.Popen(argv, cwd=self.folder, stdout=subprocess.PIPE, text=True) as process:
            self.read("ready")
            process.send_signal(signal.SIGINT)
            self.assertIn("stopped early", process.communicate()[0])
        self.assertLess(len(self.read("out.spv")), len(self.read("a.spv")))
        self.run_program("spirv-val", "out.spv")

    def test_a_command_is_refined_but_never_run_from_a_folder(self):
        tool = self.script('touch ran; spirv-dis "$1" | grep -q Xor && kill -SEGV $$')
        self.raw("a.spv", target="command", kind="crash", command=f"'{tool}' {{in}}")
        self.run_program(COMMAND, "check", "raw", status=2)
        self.assertFalse((self.folder / "ran").exists())
        self.assertEqual(self.refine()["signature"], "Segmentation fault, on BitwiseXor")


class Optimizer(Reducing):
    """These faults are in every release that is known."""

    def signature(self, path, flags):
        output, _ = self.reduce(path, f"--opt={flags}")
        self.run_program(COMMAND, "check", "out.spv", status=1)
        return next(line for line in output.splitlines() if line.startswith("signature"))

    def test_one_cause_has_one_signature_whatever_the_recipe(self):
        path = FAULTS / "umin-folded-by-type-signedness.spvasm"
        recipes = ["-O", "-Os", "--legalize-hlsl", "--eliminate-insert-extract", "--ccp --ccp"]
        signatures = {self.signature(path, flags) for flags in recipes}
        self.assertEqual(signatures, {"signature: --simplify-instructions: Min or Max"})

    def test_what_only_feeds_a_fault_is_not_in_its_signature(self):
        self.compile("w[9] = 0; w[8] = min(w[0], 1);", size=1)
        source = self.assembly("a.spv")
        fed = "%high = OpISub %uint %uint_0 %uint_1\n\\1 SMin %high"
        self.write("a.spvasm", re.sub(r"(.*) UMin %\w+", fed, source).encode())
        signature = self.signature("a.spvasm", "--simplify-instructions")
        self.assertEqual(signature, "signature: --simplify-instructions: Min or Max")

    def reduce_in_two_passes(self, first):
        """Together they write a wrong value. The first alone writes the file that `first` names."""
        for name, body in [("endless", "for (;;) w[8] = 1;"), ("wrong", "w[8] = 2;")]:
            self.compile(body, name=f"{name}.spv")
        self.compile("w[8] = 1; w[9] = w[0] ^ 5;")
        pick = f'case "$*" in *ccp*merge*) f=wrong.spv;; *ccp*) f={first};; *) f=$1;; esac'
        tool = self.script(f'{pick}; for last; do :; done; cp "$f" "$last"')
        return self.reduce("a.spv", "--opt=--ccp --merge-blocks", "--spirv-opt", tool)[0]

    def test_the_pass_that_makes_a_loop_endless_is_blamed(self):
        self.assertIn("signature: --ccp: ", self.reduce_in_two_passes("endless.spv"))

    def test_a_last_pass_that_becomes_needless_is_dropped(self):
        first = '$(spirv-dis "$1" | grep -q Xor && echo "$1" || echo wrong.spv)'
        self.assertRegex(self.reduce_in_two_passes(first), r"flags: \S+ --ccp\n")

    def test_a_pass_inside_a_recipe_is_blamed(self):
        path = FAULTS / "unroll-drops-last-header-run.spvasm"
        result = self.run_program(COMMAND, "check", path, "--opt=--strip-debug -O", status=1)
        self.assertTrue(result.stdout.endswith("=vulkan1.1 --loop-unroll\n"), result.stdout)

    def test_given_inputs_shrink(self):
        path = FAULTS / "unroll-drops-last-header-run.spvasm"
        output, _ = self.reduce(path, "--opt=--loop-unroll", "--buffer=0:0=10,7,7,7")
        self.assertRegex(output, r"--buffer=0:0=\w+\n")

    def test_a_raw_crash_is_refined(self):
        source = FAULTS / "fusion-not-equal-test.spvasm"
        self.run_program("spirv-as", "--target-env", "vulkan1.1", source, "-o", "a.spv")
        flags = ["--strip-debug", "--loop-fusion=100", "--ccp"]
        self.raw("a.spv", target="opt", kind="crash", flags=flags, note="kept")
        self.run_program(COMMAND, "check", "raw", status=1)
        finding = self.refine()
        self.assertEqual((finding["flags"], finding["note"]), (["--loop-fusion=100"], "kept"))
        self.assertIn("LoopFusion", finding["signature"])
        module = finding["path"] / "module.spv"
        self.assertLess(module.stat().st_size, len(self.read("a.spv")))
        self.run_program("spirv-opt", *finding["flags"], module, "-o", "x", status=-signal.SIGSEGV)


class Validator(Reducing):
    def test_a_module_that_is_accepted_though_broken_is_kept_whole(self):
        self.compile(BUSY)
        marker = 'OpSourceExtension "spvmut/1 broken rule=break-weight-count"\nOpSourceExtension'
        source = self.assembly("a.spv").replace("OpSourceExtension", marker, 1)
        self.write("a.spvasm", source.encode())
        self.run_program("spirv-as", "--target-env", "vulkan1.1", "a.spvasm", "-o", "a.spv")
        self.raw("a.spv", target="val", kind="invalid-accepted")
        self.assertEqual(self.refine()["signature"], "break-weight-count")
        self.assertEqual(self.read("done/raw/module.spv"), self.read("a.spv"))

    def test_a_refusal_keeps_its_message(self):
        self.compile(BUSY)
        self.raw("a.spv", target="val", kind="valid-refused", env="vulkan1.0")
        self.assertIn("version", self.refine()["signature"])
        self.assertLess(len(self.read("done/raw/module.spv")), len(self.read("a.spv")))


class Drivers(Reducing, DriverTest):
    def test_a_wrong_value_is_refined(self):
        self.configure(odd=self.planted("wrong"))
        self.compile(BUSY)
        self.raw("a.spv", target="vulkan", kind="wrong-value", driver="odd", on="odd")
        finding = self.refine()
        self.assertEqual(finding["signature"], "odd: a value differs, after bitwise operations")
        self.assertNotIn("OpLoopMerge", self.assembly(finding["path"] / "module.spv"))
        self.run_program(COMMAND, "check", finding["path"], status=1)
