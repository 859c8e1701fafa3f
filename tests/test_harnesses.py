"""Each oracle fires on a planted fault, and stays quiet without it."""

from programs import BUILD, COMMAND, DATA, SEEDS, DriverTest, ProgramTest

SEED = SEEDS / "defined-bits.comp.spv"
PLANTED_OPT = BUILD / "planted/bin/fuzz-opt"
FUZZ_VULKAN = BUILD / "bin/fuzz-vulkan"


class Opt(ProgramTest):
    def setUp(self):
        super().setUp()
        self.run_program(COMMAND, "mark", SEED, "-o", "case", "--opt=--ssa-rewrite --ccp -Os")

    def test_a_planted_invalid_output_aborts(self):
        self.run_program(PLANTED_OPT, "case")
        result = self.run_program(PLANTED_OPT, "case", status=77, PLANT="invalid")
        self.assertIn('"kind": "invalid-output"', result.stderr)

    def test_it_is_stored_once_with_the_pass_to_blame_and_the_smallest_module(self):
        self.run_program(COMMAND, "mutate", "case", "-o", "large", "--only=add-synonym")
        cases = ["large", "case", "large"]
        self.run_program(PLANTED_OPT, *cases, PLANT="invalid", SPVMUT_FINDINGS="found")
        [finding] = self.findings("found")
        self.assertEqual(
            [finding[key] for key in ("format", "kind", "target", "flags", "env")],
            [1, "invalid-output", "opt", ["--ssa-rewrite", "--ccp"], "vulkan1.0"],
        )
        self.assertEqual((finding["path"] / "module.spv").read_bytes(), self.read("case"))

    def test_a_planted_wrong_value_is_blamed_on_its_pass(self):
        result = self.run_program(PLANTED_OPT, "case", status=77, PLANT="wrong")
        self.assertRegex(result.stderr, r"buffer 0:0, word \d+: expected 0x\w+ .*, actual 0x")
        self.run_program(PLANTED_OPT, "case", PLANT="wrong", SPVMUT_FINDINGS="found")
        [finding] = self.findings("found")
        self.assertEqual(
            (finding["kind"], finding["flags"]), ("wrong-value", ["--ssa-rewrite", "--ccp"])
        )

    def test_values_are_not_compared_after_a_pass_that_changes_them_by_design(self):
        self.run_program(COMMAND, "mark", SEED, "-o", "case", "--opt=--relax-float-ops --ccp")
        self.run_program(PLANTED_OPT, "case", PLANT="wrong")
        self.run_program(PLANTED_OPT, "case", status=77, PLANT="invalid")

    def test_a_finding_that_cannot_be_stored_aborts(self):
        self.run_program(PLANTED_OPT, "case", status=77, PLANT="invalid", SPVMUT_FINDINGS="case/x")

    def test_an_invalid_input_never_reaches_the_optimizer(self):
        self.write("cut", self.read("case")[:-4])
        self.run_program(PLANTED_OPT, "cut", PLANT="crash")

    def test_the_real_optimizer_takes_the_seeds(self):
        self.run_program(BUILD / "bin/fuzz-opt", *SEEDS.iterdir())


class Val(ProgramTest):
    def test_libfuzzer_finds_the_mutator_and_reads_the_dictionaries(self):
        for dictionary in (DATA / "dictionaries").iterdir():
            options = ["-runs=300", f"-dict={dictionary}"]
            result = self.run_program(BUILD / "bin/fuzz-val", *options, SPVMUT_VAL_ORACLES="crash")
            self.assertIn("found LLVMFuzzerCustomMutator", result.stderr)
            self.assertRegex(result.stderr, r"Dictionary: \d{4} entries")
            self.assertIn("NEW", result.stderr)

    def test_a_wrong_variable_is_named(self):
        result = self.run_program(BUILD / "bin/fuzz-val", "-runs=9", status=2, SPVMUT_SKIP="typo")
        self.assertIn("'typo'", result.stderr)


class Vulkan(DriverTest):
    def fuzz(self, seed, **variables):
        (self.folder / "corpus").mkdir(exist_ok=True)
        self.write("corpus/seed", seed)
        self.run_program(
            FUZZ_VULKAN,
            *["-runs=60", "-seed=1", "-max_len=8000", "corpus"],
            SPVMUT_FINDINGS="found",
            **variables,
        )
        return self.findings("found")

    def test_a_planted_miscompile_is_caught_without_a_promise(self):
        self.configure(wrong=self.planted("wrong"))
        self.compile("w[2] = w[0] ^ w[0] * 3u;")
        found = self.fuzz(self.read("a.spv"), SPVMUT_DRIVER="llvmpipe,wrong")
        finding = next(finding for finding in found if finding["driver"] == "wrong")
        self.assertEqual((finding["kind"], finding["target"]), ("wrong-value", "vulkan"))
        self.assertRegex(finding["detail"], r"buffer \d:\d+, word \d+: expected")
        module = finding["path"] / "module.spv"
        self.run_program(FUZZ_VULKAN, module, status=77, SPVMUT_DRIVER="wrong")
        self.run_program(COMMAND, "check", module, "--on", "wrong", status=1)
        self.run_program(FUZZ_VULKAN, module)
        self.run_program(COMMAND, "check", module, "--on", "llvmpipe")

    def test_a_race_is_not_compared(self):
        self.configure(wrong=self.planted("wrong"))
        self.compile("w[2] = w[0] ^ w[0] * 3u;", size=2)
        self.run_program(FUZZ_VULKAN, "a.spv", SPVMUT_DRIVER="wrong")
        self.run_program(COMMAND, "check", "a.spv", "--on=wrong", status=3)

    def test_a_module_that_outlasts_the_fuel_is_compared_only_with_the_promise(self):
        self.compile("for (uint i = 0; i < 9000; i++) w[i % 9] += w[9] ^ i;")
        self.run_program(COMMAND, "mark", "a.spv", "-o", "promised", "--defined")
        larger = str(len(self.read("promised")) // 4 + 1)
        self.configure(wrong=self.planted("wrong", PLANT_LEAST=larger))
        variables = {"SPVMUT_DRIVER": "wrong", "SPVMUT_FINDINGS": "found"}
        self.run_program(FUZZ_VULKAN, "a.spv", **variables)
        self.assertEqual(self.findings("found"), [])
        self.run_program(FUZZ_VULKAN, "promised", **variables)
        [finding] = self.findings("found")
        self.run_program("spirv-val", finding["path"] / "variant.spv")
        module = finding["path"] / "module.spv"
        self.run_program(COMMAND, "check", module, "--on=wrong", status=1)

    def test_the_real_driver_raises_no_alarm(self):
        self.assertEqual(self.fuzz(SEED.read_bytes()), [])

    def test_our_calls_and_modules_satisfy_the_validation_layer(self):
        result = self.run_program(
            FUZZ_VULKAN,
            *SEEDS.iterdir(),
            VK_INSTANCE_LAYERS="VK_LAYER_KHRONOS_validation",
            VK_LOADER_DEBUG="layer",
            SPVMUT_FINDINGS="found",
        )
        self.assertRegex(result.stderr, "Insert.* layer.*VK_LAYER_KHRONOS_validation")
        self.assertNotIn("Validation Error", result.stdout + result.stderr)

    def test_an_unknown_driver_is_named(self):
        result = self.run_program(FUZZ_VULKAN, SEED, status=2, SPVMUT_DRIVER="Voodoo")
        self.assertIn("'Voodoo'", result.stderr)
