"""mutate, mark and steps, and what the build leaves for users."""

import array
import codecs
import json
import re

from generate_step_reference import page_for
from programs import BUILD, COMMAND, DATA, SEEDS, SOURCE, ProgramTest

SEED = SEEDS / "defined-switch.comp.spv"
TEXT = (SOURCE / "seeds/defined/phi-loop.spvasm").read_text()
BARE_TEXT = re.sub(r"; (env|Version):.*\n", "", TEXT)


def words(data):
    return array.array("I", data)


class Generate(ProgramTest):
    def generated(self, *options):
        self.run_program(COMMAND, "generate", "-o", "new one", *options)
        return self.read("new one")

    def test_the_seed_decides_the_module_and_it_runs(self):
        first = self.generated("--seed", "5")
        self.run_program("spirv-val", "--target-env", "vulkan1.3", "new one")
        self.run_program(COMMAND, "run", "new one")
        self.assertEqual(first, self.generated("--seed", "5", "--check"))
        self.assertNotEqual(first, self.generated("--seed", "6"))

    def test_it_keeps_to_a_profile(self):
        for seed in range(8):
            self.generated(f"--seed={seed}", "--profile=vulkan1.0")
            self.run_program("spirv-val", "--target-env", "vulkan1.0", "new one")

    def test_options_that_leave_nothing_to_write_are_named(self):
        for option in ["--level=equivalent", "--profile=original"]:
            said = self.run_program(COMMAND, "generate", "-o", "none", option, status=3)
            self.assertIn("no step that writes new code", said.stderr)


class Mutate(ProgramTest):
    def mutant(self, data, *options):
        name = self.write("in put", data)
        self.run_program(COMMAND, "mutate", name, "-o", "out put", "--steps=25", *options)
        return self.read("out put")

    def test_the_seed_decides_the_bytes(self):
        first = self.mutant(SEED.read_bytes(), "--seed", "5")
        self.run_program("spirv-val", "--target-env", "vulkan1.1", "out put")
        self.assertEqual(first, self.mutant(SEED.read_bytes(), "--seed", "5", "--check"))
        self.assertNotEqual(first, self.mutant(SEED.read_bytes(), "--seed", "6"))

    def test_a_log_replays_as_editors_save_it(self):
        donor = ["--donor", SEEDS / "defined-calls.comp.spv"]
        mutant = self.mutant(SEED.read_bytes(), "--log", "a log", "--budget=bytes=4000", *donor)
        log = self.read("a log").decode()
        replay = [COMMAND, "replay", SEED, "--log", "a log", "-o", "again"]
        for saved in [log.encode(), ("\n" + log.rstrip()).replace("\n", "\r\n").encode("utf-16")]:
            self.write("a log", saved)
            self.run_program(*replay, *donor)
            self.assertEqual(self.read("again"), mutant)
        self.assertIn("--donor", self.run_program(*replay, status=2).stderr)
        self.write("a log", log.replace("\nstep ", "\n# ", 1).encode())
        self.assertIn("differs", self.run_program(*replay, *donor, status=3).stderr)
        self.write("a log", log.replace("\nstep ", "\nstep no-", 1).encode())
        self.assertRegex(self.run_program(*replay, *donor, status=2).stderr, r"line \d+.*'no-")

    def test_a_log_of_format_1_opens(self):
        log = "spvmut-log 1\nbudget ids=900\nprofile any\nmax-size 9000\nstep split-block 7\n"
        self.write("log", log.encode())
        self.run_program(COMMAND, "replay", SEED, "--log", "log", "-o", "out")
        blocks = [self.run_program("spirv-dis", f).stdout.count("OpLabel") for f in (SEED, "out")]
        self.assertEqual(blocks[1], blocks[0] + 1)

    def test_big_endian_gives_the_same_mutant(self):
        swapped = words(SEED.read_bytes())
        swapped.byteswap()
        self.assertEqual(self.mutant(swapped.tobytes()), self.mutant(SEED.read_bytes()))

    def test_text_as_editors_save_it_gives_the_same_mutant(self):
        crlf = TEXT.replace("\n", "\r\n")
        expected = self.mutant(TEXT.encode())
        for saved in [
            crlf.encode(),
            TEXT.replace("\n", "\r").encode(),
            TEXT.encode("utf-8-sig"),
            crlf.encode("utf-8-sig"),
            crlf.encode("utf-16"),
            codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
            ("\n\n" + TEXT.rstrip()).encode(),
        ]:
            self.assertEqual(self.mutant(saved), expected)

    def test_a_disassembled_module_keeps_its_facts_and_mutant(self):
        module = self.mutant(SEED.read_bytes())
        text = self.run_program("spirv-dis", "--raw-id", "out put").stdout
        from_text = words(self.mutant(text.encode(), "--only", "shrink"))
        from_binary = words(self.mutant(module, "--only", "shrink"))
        self.assertEqual(from_text[5:], from_binary[5:])

    def test_the_environment_and_version(self):
        def read(text, *options):
            module = self.mutant(text.encode(), "--skip", "raise-version", *options)
            env = re.search(rb"settings env=([\w.]+)", module)
            return words(module)[1] >> 8 & 0xFF, env and env[1].decode()

        self.assertEqual(read(BARE_TEXT), (0, None))
        self.assertEqual(read("; Version: 1.2\n" + BARE_TEXT), (2, None))
        self.assertEqual(read("; env: vulkan1.1\n" + BARE_TEXT), (3, "vulkan1.1"))
        self.assertEqual(read(TEXT), (1, "vulkan1.1"))
        self.assertEqual(read(TEXT, "--target-env", "vulkan1.0"), (0, "vulkan1.0"))
        marker = 'OpSourceExtension "spvmut/1 settings env=spv1.2"\nOpDecorate %words'
        self.assertEqual(read(TEXT.replace("OpDecorate %words", marker)), (1, "spv1.2"))
        needs_1_4 = (SOURCE / "seeds/defined/value-calls.spvasm").read_text()
        self.assertEqual(read(re.sub(r"; (env|Version):.*\n", "", needs_1_4)), (4, None))

    def test_bad_input_names_the_file_and_cause_and_keeps_the_output(self):
        module = SEED.read_bytes()
        self.write("kept", b"precious")
        for data, cause in [
            (b"", "empty"),
            (codecs.BOM_UTF8 + b"\r\n", "empty"),
            (module[:2], "magic number"),
            (module[:12], "cut short"),
            (module[:-4], "cut short"),
            (module[:-5], "cut short"),
            (TEXT[: TEXT.index("OpReturn")].encode(), "cut short"),
            (TEXT.replace("OpIAdd", "OpPlus").encode(), "OpPlus"),
            (TEXT.replace("vulkan1.1", "vulkan1.10").encode(), "unknown target environment"),
            ((SOURCE / "seeds/fragment/textured.frag").read_bytes(), "GLSL"),
            (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "neither"),
            (module + bytes(32 << 20), "32 MiB"),
        ]:
            name = self.write("my shader", data)
            result = self.run_program(COMMAND, "mutate", name, "-o", "kept", status=2)
            self.assertRegex(result.stderr, f"my shader.*{cause}")
            self.assertEqual(self.read("kept"), b"precious")

    def test_bad_usage_names_the_cause(self):
        for options, cause in [
            (["absent", "-o", "out"], "absent: cannot read"),
            ([".", "-o", "out"], "cannot read"),
            ([SEED], "-o"),
            ([SEED, "-o", "absent/out"], "absent/out: cannot write"),
            ([SEED, "-o", "out", "--seed", "1e3"], "--seed"),
            ([SEED, "-o", "out", "--only", "nothing"], "nothing"),
            ([SEED, "-o", "out", "--target-env", "vulkan1.0"], "SPIR-V 1.3"),
            ([SEED, "-o", "out", "--fast"], "--fast"),
        ]:
            self.assertIn(cause, self.run_program(COMMAND, "mutate", *options, status=2).stderr)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_no_applicable_step_is_inconclusive(self):
        self.run_program(COMMAND, "mutate", SEED, "-o", "out", "--only", "inline-call", status=3)
        self.assertFalse((self.folder / "out").exists())

    def test_a_module_over_budget_gets_a_note(self):
        self.assertEqual(self.run_program(COMMAND, "mutate", SEED, "-o", "out").stderr, "")
        result = self.run_program(COMMAND, "mutate", SEED, "-o", "out", "--budget=bytes=500")
        self.assertIn("does not grow", result.stderr)

    def test_mark_stores_settings_and_refuses_unknown_passes(self):
        self.run_program(COMMAND, "mark", SEED, "-o", "out", "--opt=--ccp  -Os", "--inputs=9")
        self.assertIn(b"settings env=vulkan1.1 opt=--ccp,-Os inputs=9\0", self.read("out"))
        self.run_program(COMMAND, "mark", SEED, "-o", "out", "--opt=--no-such-pass", status=2)


class Products(ProgramTest):
    def test_the_manual_lists_the_steps_as_the_command_does(self):
        steps = json.loads(self.run_program(COMMAND, "steps", "--json").stdout)
        split = next(step for step in steps if step["name"] == "split-block")
        self.assertEqual(
            (split["level"], split["family"], split["covers"]),
            ("equivalent", "control-flow", ["split_block"]),
        )
        manual = (SOURCE / "docs/steps.md").read_text()
        self.assertEqual(manual, page_for(COMMAND), "run scripts/generate_step_reference.py")

    def test_libraries_export_only_our_names(self):
        for library, option in [
            ("libspirv-mutate.a", "-g"),
            ("libspirv-mutate.so", "-D"),
            ("libspirv-mutate-afl.so", "-D"),
        ]:
            listing = self.run_program("nm", option, "--defined-only", BUILD / "lib" / library)
            names = re.findall(r"^\w+ \w ([a-zA-Z]\w*)$", listing.stdout, re.MULTILINE)
            self.assertIn("spvmut_mutate", names)
            self.assertEqual([n for n in names if not n.startswith(("spvmut_", "afl_custom_"))], [])

    def test_dictionaries_hold_the_grammar(self):
        binary = (DATA / "dictionaries/spirv-binary.dict").read_text().splitlines()
        text = (DATA / "dictionaries/spirv-text.dict").read_text().splitlines()
        self.assertLessEqual({r'"\x03\x02#\x07"', r'"\x80\x00\x05\x00"'}, set(binary))
        self.assertLessEqual({'"OpIAdd"', '"StorageBuffer"', '"FMix"'}, set(text))
