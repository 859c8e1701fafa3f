"""Each oracle of fuzz-val fires on a planted fault, and stays quiet without it."""

import re
import shutil

from programs import BUILD, COMMAND, SEEDS, SOURCE, ProgramTest

SEED = SEEDS / "defined-bits.comp.spv"
PLANTED = BUILD / "planted/bin/fuzz-val"
ROWS = (SOURCE / "tests/rule_messages.inc").read_text()
KNOWN_MISSES = {f"break-{name}" for name in re.findall(r'{"([\w-]+)", .*, \d+},', ROWS)}


class Oracles(ProgramTest):
    def find(self, plant, module=SEED, **variables):
        self.run_program(PLANTED, module, PLANT=plant, SPVMUT_FINDINGS="found", **variables)
        return self.findings("found")

    def stock_validator(self, finding, status):
        module = finding["path"] / "module.spv"
        self.run_program("spirv-val", "--target-env", finding["env"], module, status=status)

    def test_the_real_tools_take_the_seeds(self):
        # Release 2026.4 crashes when it reports an error in this one.
        seeds = [seed for seed in SEEDS.iterdir() if "debug-info" not in seed.name]
        self.run_program(BUILD / "bin/fuzz-val", *seeds, SPVMUT_FINDINGS="found")
        self.assertLessEqual({f["signature"] for f in self.findings("found")}, KNOWN_MISSES)

    def test_a_crash_ends_the_harness(self):
        result = self.run_program(PLANTED, SEED, status=None, PLANT="crash")
        self.assertNotEqual(result.returncode, 0)

    def test_an_accepted_twin_is_stored_with_its_rule(self):
        [finding] = self.find("accept")
        self.assertEqual((finding["kind"], finding["target"]), ("invalid-accepted", "val"))
        self.assertEqual(finding["signature"], finding["rule"])
        self.assertIn(finding["rule"].encode(), (finding["path"] / "module.spv").read_bytes())
        if finding["rule"] not in KNOWN_MISSES:
            self.stock_validator(finding, 1)
            self.run_program(COMMAND, "check", "--val", finding["path"] / "module.spv")

    def test_a_rule_can_be_skipped(self):
        [first] = self.find("accept")
        self.assertEqual(len(self.find("accept", SPVMUT_SKIP=first["rule"])), 2)

    def test_a_hunt_stores_the_twin_that_crashes_and_not_its_input(self):
        prefix = self.folder / "prefix"
        shutil.copytree(BUILD / "planted", prefix)
        shutil.copy(COMMAND, prefix / "bin")
        (prefix / "lib").symlink_to(BUILD / "lib")
        (prefix / "share/spirv-mutate/seeds").mkdir(parents=True)
        shutil.copy(SEED, prefix / "share/spirv-mutate/seeds")
        hunt = [prefix / "bin/spirv-mutate", "hunt", "--target=val", "--time=5", "--out=out"]
        self.run_program(*hunt, status=1, PLANT="crash-on-error", SPVMUT_LEVEL="equivalent")
        # 2026.4 has crashes of its own too.
        [crash] = [f for f in self.findings("out/findings") if "is_planted" in f["signature"]]
        self.assertIn(b"broken rule=", (crash["path"] / "module.spv").read_bytes())

    def test_a_refused_mutant_is_stored(self):
        [finding] = self.find("refuse")
        self.assertEqual(
            (finding["kind"], finding["signature"]), ("valid-refused", "planted refusal N")
        )
        self.stock_validator(finding, 0)

    def test_an_invalid_input_that_passes_is_no_base_for_a_valid_mutant(self):
        self.run_program(COMMAND, "mutate", SEED, "-o", "bad", "--only=break-stored-type")
        self.write("bad", self.read("bad").replace(b"spvmut/1 broken", b"spvmut/1 hidden"))
        self.assertEqual(self.find("accept-first", "bad"), [])

    def test_a_changed_instruction_is_stored(self):
        [finding] = self.find("misprint", SPVMUT_VAL_ORACLES="round-trip")
        self.assertEqual((finding["kind"], finding["signature"]), ("round-trip", "OpIAdd changes"))
        self.assertEqual((finding["path"] / "module.spv").read_bytes(), SEED.read_bytes())

    def test_the_variable_chooses_oracles(self):
        for plant in ("accept", "refuse", "misprint"):
            self.assertEqual(self.find(plant, SPVMUT_VAL_ORACLES="crash"), [])
        result = self.run_program(PLANTED, SEED, status=2, SPVMUT_VAL_ORACLES="crash,typo")
        self.assertIn("'typo'", result.stderr)

    def test_check_goes_by_the_marker(self):
        self.run_program(COMMAND, "check", "--val", SEED)
        self.run_program(COMMAND, "mutate", SEED, "-o", "bad", "--only=break-stored-type")
        self.run_program(COMMAND, "check", "--val", "bad")
        source = self.run_program("spirv-dis", "--raw-id", SEED).stdout
        marker = 'OpSourceExtension "spvmut/1 broken rule=break-weight-count"\nOpSourceExtension'
        self.write("a.spvasm", source.replace("OpSourceExtension", marker, 1).encode())
        self.run_program("spirv-as", "--target-env", "spv1.0", "a.spvasm", "-o", "passes")
        result = self.run_program(COMMAND, "check", "--val", "passes", status=1)
        self.assertIn("invalid-accepted", result.stdout)
