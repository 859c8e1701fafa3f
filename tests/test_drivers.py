"""Several drivers at once, some with planted faults: each fault is blamed on the right one."""

import json
import os
import select
import signal
import subprocess
import time

from programs import BUILD, COMMAND, SEEDS, DriverTest

FUZZ_VULKAN = BUILD / "bin/fuzz-vulkan"
XOR = "w[2] = (w[0] | 1u) ^ (w[1] | 1u);"
FAULTS = {"wrong": "wrong-value", "crash": "crash", "hang": "hang", "lost": "device-lost"}
EVERY = ",".join(["good", *FAULTS])


class Configurations(DriverTest):
    def test_they_are_listed_with_the_devices(self):
        self.configure(good={}, gone={"icd": "gone.json"})
        listed = json.loads(self.run_program(COMMAND, "drivers", "--json").stdout)
        by_name = {entry["name"]: entry for entry in listed}
        self.assertIn("shaderInt64", by_name["good"]["features"])
        self.assertIn("Mesa", by_name["llvmpipe"]["version"])
        self.assertIn("gone.json", by_name["gone"]["error"])
        self.assertIn("good (configuration)", self.run_program(COMMAND, "drivers").stdout)

    def test_a_driver_stands_for_its_profile(self):
        self.configure(good={})
        profile = self.run_program(COMMAND, "drivers", "--profile=good").stdout
        self.assertRegex(profile, "capability.* Int64")
        self.write("saved", profile.encode())
        for name in ("saved", "good", "llvmpipe"):
            options = ["--steps=50", "--profile", name, "-o", f"{name}.spv"]
            self.run_program(COMMAND, "mutate", SEEDS / "defined-bits.comp.spv", *options)
            self.assertEqual(self.read(f"{name}.spv"), self.read("saved.spv"))

    def test_a_wrong_file_is_named_with_its_fault(self):
        for text, cause in [
            ("{", "drivers.json:1"),
            ("[]", "it must read"),
            ('{"format": 2, "drivers": {}}', "format 1"),
            ('{"drivers": {"a,b": {}}}', "no comma"),
            ('{"drivers": {"a": {"idc": "x"}}}', "idc"),
            ('{"drivers": {"a": {"env": {"X": 1}}}}', "a string"),
            ('\ufeff{"drivers":\r\n{"a": {"timeout": 0}}}', "timeout"),
        ]:
            self.write("drivers.json", text.encode())
            self.assertIn(cause, self.run_program(COMMAND, "drivers", status=2).stderr)

    def test_an_unknown_name_says_what_to_choose(self):
        self.configure(good={})
        result = self.run_program(COMMAND, "check", self.compile(XOR), "--on=god", status=2)
        self.assertRegex(result.stderr, "'god'.*good")

    def test_a_compiler_alone_is_given_nothing_to_run(self):
        only = {"SPVMUT_COMPILE_ONLY": "1"}
        self.configure(wrong=self.planted("wrong", **only), crash=self.planted("crash", **only))
        result = self.run_program(COMMAND, "check", self.compile(XOR), "--on=wrong,crash", status=1)
        self.assertRegex(result.stdout, "wrong: nothing found: it compiles\ncrash: crash")


class Blame(DriverTest):
    def setUp(self):
        super().setUp()
        self.configure(good={}, **{fault: self.planted(fault) for fault in FAULTS})
        self.compile(XOR)

    def assert_each_is_blamed(self, folder):
        found = {finding["driver"]: finding for finding in self.findings(folder)}
        self.assertEqual({name: finding["kind"] for name, finding in found.items()}, FAULTS)
        self.assertRegex(found["crash"]["signature"], "^crash: planted_crash < libplanted")
        self.assertIn("last words", (found["crash"]["path"] / "driver.log").read_text())
        self.assertIn("Mesa", found["hang"]["driver_version"])
        self.assertIn("good is right", found["wrong"]["detail"])
        module = found["wrong"]["path"] / "module.spv"
        self.run_program(COMMAND, "check", module, "--on", found["wrong"]["on"], status=1)

    def test_by_check(self):
        result = self.run_program(COMMAND, "check", "a.spv", "--on", EVERY, status=1)
        verdicts = dict(line.split(": ")[:2] for line in result.stdout.splitlines())
        self.assertEqual(verdicts, {"good": "nothing found", **FAULTS})

    def test_by_the_harness(self):
        self.run_program(FUZZ_VULKAN, "a.spv", SPVMUT_DRIVER="", SPVMUT_FINDINGS="found")
        self.assert_each_is_blamed("found")

    def test_by_compare_with_no_driver(self):
        self.run_program(COMMAND, "run", ".", "--on=good", "--results=here")
        self.run_program(COMMAND, "run", ".", "--on", ",".join(FAULTS), "--results=there", status=1)
        none = {"VK_ICD_FILENAMES": "none", "SPVMUT_DRIVERS_FILE": "none"}
        self.run_program(COMMAND, "compare", "here", "--out=clean", **none)
        self.run_program(COMMAND, "compare", "here", "there", "--out=out", status=1, **none)
        self.assert_each_is_blamed("out/findings")

    def test_run_reports_a_crash_and_a_hang(self):
        for fault in ("crash", "hang"):
            result = self.run_program(COMMAND, "run", "a.spv", "--on", fault, status=1)
            self.assertIn(f"{fault}: {fault}", result.stderr)


class Oracles(DriverTest):
    def harness_findings(self, *modules, **variables):
        variables |= {"SPVMUT_DRIVER": "", "SPVMUT_FINDINGS": "found"}
        self.run_program(FUZZ_VULKAN, *modules, **variables)
        return self.findings("found")

    def words(self, name):
        return str(len(self.read(name)) // 4)

    def test_the_odd_one_out_is_named_where_the_interpreter_gives_up(self):
        self.compile("for (uint i = 0; i < 9000; i++) w[i % 9] += w[9] ^ i;")
        self.run_program(COMMAND, "mark", "a.spv", "-o", "promised", "--defined")
        self.configure(odd=self.planted("wrong"), first={}, second={})
        self.assertEqual(self.harness_findings("a.spv"), [])
        [finding] = self.harness_findings("promised")
        self.assertEqual((finding["driver"], finding["on"]), ("odd", "odd,first,second"))
        result = self.run_program(COMMAND, "check", "promised", "--on=odd,first", status=1)
        self.assertIn("no majority", result.stdout)

    def test_a_fault_that_only_a_derived_module_meets(self):
        self.compile("uint a = w[0], b = a * 3u; w[2] = a ^ b;")
        size = int(self.words("a.spv"))
        self.configure(
            large=self.planted("wrong", PLANT_LEAST=str(size + 1)),
            small=self.planted("wrong", PLANT_MOST=str(size - 1)),
        )
        result = self.run_program(COMMAND, "check", "a.spv", "--on=large,small", status=1)
        self.assertIn("large: wrong-value: in its variant", result.stdout)
        self.assertIn("small: wrong-value: in its optimized form", result.stdout)

    def test_wrong_values_are_told_apart_by_what_feeds_them(self):
        self.configure(wrong=self.planted("wrong"))
        bodies = [XOR, f"w[1] = w[5] / 3u; {XOR}", "w[2] = (w[0] / 7u | 1u) ^ (w[1] | 1u);"]
        modules = [self.compile(body, name=f"{i}.spv") for i, body in enumerate(bodies)]
        found = self.harness_findings(*modules)
        families = sorted(finding["signature"].split(", after ")[1] for finding in found)
        self.assertEqual(families, ["bitwise operations", "division"])

    def test_an_undefined_module_is_compiled_and_never_dispatched(self):
        self.configure(lost=self.planted("lost"), crash=self.planted("crash"))
        self.compile("w[w[0] | 64u] = w[1] ^ w[2];")
        self.assertEqual([found["driver"] for found in self.harness_findings("a.spv")], ["crash"])

    def test_a_crash_that_does_not_happen_again_is_not_blamed(self):
        self.configure(flaky=self.planted("crash-once"))
        self.assertEqual(self.harness_findings(self.compile(XOR), SPVMUT_UNCONFIRMED="odd"), [])
        self.assertEqual([finding["kind"] for finding in self.findings("odd")], ["crash"])

    def test_a_stack_overflow_is_named_as_such(self):
        self.configure(deep=self.planted("overflow"))
        [finding] = self.harness_findings(self.compile(XOR))
        self.assertEqual(finding["signature"], "deep: its stack overflows")

    def test_an_image_finding_has_pictures(self):
        self.configure(wrong=self.planted("wrong"))
        color = "layout(location = 0) out uvec4 color;"
        self.compile("color = uvec4((w[0] | 1u) ^ (w[1] | 1u));", color, stage="frag")
        [finding] = self.harness_findings("a.spv")
        for name in ("expected", "actual", "difference"):
            self.assertEqual((finding["path"] / f"{name}.png").read_bytes()[1:4], b"PNG")

    def test_a_worker_that_leaks_is_replaced(self):
        self.configure(leaky=self.planted("leak"))
        result = self.run_program(FUZZ_VULKAN, "-runs=7", self.compile(XOR), SPVMUT_DRIVER="leaky")
        self.assertGreater(result.stderr.count("leak 1\n"), 1)
        self.assertNotIn("did not happen again", result.stderr)

    def test_a_worker_that_waits_for_a_processor_has_not_hung(self):
        self.configure(slow={**self.planted("starve"), "timeout": 1.5})
        self.run_program(COMMAND, "run", self.compile(XOR), "--on=slow")

    def test_a_worker_that_sleeps_or_has_used_its_time_gets_no_longer(self):
        for fault in ("sleep", "spin"):
            self.configure(slow={**self.planted(fault), "timeout": 0.3})
            result = self.run_program(COMMAND, "run", self.compile(XOR), "--on=slow", status=1)
            self.assertIn("slow: hang", result.stderr)

    def test_a_worker_dies_with_its_parent(self):
        self.configure(hang={**self.planted("hang"), "timeout": 600})
        argv = [COMMAND, "run", self.compile(XOR), "--on=hang"]
        with subprocess.Popen(argv, cwd=self.folder, env=self.environment()) as parent:
            while not (self.folder / "hanging").exists() and parent.poll() is None:
                time.sleep(0.01)
            worker = os.pidfd_open(int(self.read("hanging")))
            parent.send_signal(signal.SIGKILL)
        self.assertEqual(select.select([worker], [], [], 100)[0], [worker])
        os.close(worker)


class Results(DriverTest):
    def record(self, status=0):
        return self.run_program(COMMAND, "run", "corpus", "--results=r", status=status)

    def setUp(self):
        super().setUp()
        self.configure(good={})
        (self.folder / "corpus").mkdir()
        for number in range(3):
            self.compile(f"w[0] += {number + 1}u;", name=f"corpus/{number}")
        self.write("corpus/cut", self.read("corpus/0")[:-8])
        self.write("corpus/README", b"notes")

    def test_an_interrupted_run_goes_on_where_it_stopped(self):
        self.assertRegex(self.record().stdout, "3 results added.* 1 are not valid")
        whole = self.read("r")
        for cut, added in [(whole[:-50], 1), (whole[: whole.index(b"\n")], 2), (whole, 0)]:
            self.write("r", cut)
            self.run_program(COMMAND, "compare", "r", "--out=out")
            self.assertIn(f"{added} results added", self.record().stdout)
            self.assertEqual(self.read("r"), whole)

    def test_two_machines_may_use_one_name(self):
        self.compile(XOR, name="corpus/xor")
        self.record()
        self.configure(good=self.planted("wrong"))
        self.run_program(COMMAND, "run", "corpus", "--results=other", status=1)
        self.run_program(COMMAND, "compare", "r", "r", "other", "--out=out", status=1)
        [finding] = self.findings("out/findings")
        self.assertEqual(finding["driver"], "good (in other)")
        self.assertEqual(finding["detail"].count("is right"), 1)

    def test_a_listing_reaches_the_finding(self):
        self.record()
        result = json.loads(self.read("r").splitlines()[0])
        self.write("r", json.dumps(result | {"outcome": "hang", "listing": "s_endpgm"}).encode())
        self.run_program(COMMAND, "compare", "r", "--out=out", status=1)
        [finding] = self.findings("out/findings")
        self.assertEqual((finding["path"] / "listing.txt").read_text(), "s_endpgm")

    def test_another_file_is_left_alone(self):
        for text in (b"precious", b"\0\0\0", b'{"spvmut-results":2}\n', b'{"spvmut-results":1}\n'):
            self.write("r", text)
            self.assertIn("r:1: ", self.record(status=2).stderr)
            self.assertEqual(self.read("r"), text)
            self.run_program(COMMAND, "compare", "r", "--out=out", status=2)

    def test_a_file_with_no_verdict_is_inconclusive(self):
        self.run_program(COMMAND, "compare", self.write("r", b"\r\n"), "--out=out", status=3)
