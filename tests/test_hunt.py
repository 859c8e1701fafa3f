"""Whole hunts, with the real engines. In planted/, fuzz-opt has the faults that PLANT names."""

import re
import shutil
import signal
import subprocess

from programs import BUILD, COMMAND, SEEDS, DriverTest, ProgramTest

OUT = "my hunt; $(date)"


def install_planted(folder):
    """A copy of the product whose one seed is a step or two away from the planted faults."""
    prefix = folder / "pre fix"
    shutil.copytree(BUILD / "planted", prefix)
    shutil.copy(COMMAND, prefix / "bin")
    (prefix / "lib").symlink_to(BUILD / "lib")
    seeds = prefix / "share/spirv-mutate/seeds"
    seeds.mkdir(parents=True)
    shutil.copy(SEEDS / "defined-bits.comp.spv", seeds)
    return prefix / "bin/spirv-mutate"


class Hunt(ProgramTest):
    def hunt(self, command, target, engine, status, seconds=8, **variables):
        options = ["--target", target, "--engine", engine, "--time", seconds, "--out", OUT]
        return self.run_program(command, "hunt", *options, status=status, **variables)

    def hunt_planted(self, engine, plant, **variables):
        command = install_planted(self.folder)
        result = self.hunt(
            command, "opt", engine, 1, PLANT=plant, SPVMUT_ONLY="change-passes", **variables
        )
        [finding] = self.findings(f"{OUT}/findings")
        self.assertEqual(finding["flags"][-1], "--ccp")
        self.assertIn(f"{OUT}/findings/{finding['path'].name}", result.stdout)
        self.assertIn(b"--ccp", (finding["path"] / "module.spv").read_bytes())
        return finding

    def test_libfuzzer_finds_a_planted_crash_once(self):
        finding = self.hunt_planted("libfuzzer", "crash")
        self.assertEqual(finding["kind"], "crash")
        self.assertRegex(finding["signature"], "^planted_crash")

    def test_afl_finds_a_planted_crash_once(self):
        # AFL++ would refuse to start with these options.
        finding = self.hunt_planted("afl", "crash", LSAN_OPTIONS="verbosity=0")
        self.assertRegex(finding["signature"], "^planted_crash")

    def test_a_planted_invalid_output_is_found(self):
        self.assertEqual(self.hunt_planted("libfuzzer", "invalid")["kind"], "invalid-output")

    def test_waiting_inputs_are_taken_up_and_only_confirmed_ones_are_findings(self):
        command = install_planted(self.folder)
        self.hunt(command, "opt", "libfuzzer", 0, seconds=3)
        seed = SEEDS / "defined-bits.comp.spv"
        self.run_program(COMMAND, "mark", seed, "-o", f"{OUT}/crashes/timeout-1", "--opt=--ccp")
        shutil.copy(seed, self.folder / OUT / "crashes/crash-2")
        self.hunt(command, "opt", "libfuzzer", 3, seconds=5, PLANT="hang", SPVMUT_SKIP="settings")
        self.assertTrue((self.folder / OUT / "unconfirmed/crash-2").exists())
        self.hunt(command, "opt", "libfuzzer", 1, seconds=18, PLANT="hang", SPVMUT_SKIP="settings")
        [finding] = self.findings(f"{OUT}/findings")
        self.assertEqual((finding["kind"], finding["signature"]), ("hang", "--ccp"))

    def test_each_real_harness_runs_under_each_engine(self):
        for target in ("opt", "val", "vulkan"):
            for engine in ("libfuzzer", "afl"):
                result = self.hunt(COMMAND, target, engine, None, seconds=4)
                self.assertIn(result.returncode, (0, 1, 3), result.stderr)
                # A driver may need all this time for the seeds, which an engine does not count.
                count = r"\nllvmpipe +(\d+)" if target == "vulkan" else r"(\d+) runs"
                self.assertGreater(int(re.findall(count, result.stdout)[-1]), 0)
                shutil.rmtree(self.folder / OUT)

    def test_ctrl_c_ends_with_a_summary_and_a_second_hunt_is_kept_out(self):
        argv = [COMMAND, "hunt", "--target=val", "--time=600", "--jobs=2", "--out", OUT]
        with subprocess.Popen(argv, cwd=self.folder, stdout=subprocess.PIPE, text=True) as hunt:
            hunt.stdout.readline()
            second = self.run_program(*argv, status=None)
            hunt.send_signal(signal.SIGINT)
            self.assertIn("distinct findings", hunt.communicate(timeout=60)[0])
        self.assertIn("another hunt is running", second.stderr)

    def test_refusals_name_the_cause(self):
        self.assertIn("--engine", self.hunt(COMMAND, "opt", "hongg", 2).stderr)
        self.assertIn("--target", self.hunt(COMMAND, "../opt", "afl", 2).stderr)
        self.assertIn("size=1", self.hunt(COMMAND, "opt", "afl", 2, SPVMUT_BUDGET="size=1").stderr)
        result = self.hunt(COMMAND, "vulkan", "afl", 2, SPVMUT_DRIVER="Voodoo")
        self.assertIn("Voodoo", result.stderr)

    def test_a_folder_with_other_files_is_left_alone(self):
        (self.folder / OUT / "work").mkdir(parents=True)
        self.write(f"{OUT}/work/thesis", b"precious")
        self.assertIn("other files", self.hunt(COMMAND, "val", "libfuzzer", 2).stderr)
        self.assertEqual(self.read(f"{OUT}/work/thesis"), b"precious")


class DriverHunt(DriverTest):
    def test_it_outlives_crashes_and_blames_the_right_driver(self):
        self.configure(good={}, crash=self.planted("crash"))
        options = ["--target=vulkan", "--time=6", "--out", OUT, "--on=good,crash"]
        (self.folder / OUT / "corpus").mkdir(parents=True)
        self.write(f"{OUT}/.hunt", b"")
        self.compile("w[2] = w[0] ^ w[1];", name=f"{OUT}/corpus/0.spv")
        profile = self.write("profile", b"spvmut-profile 1")
        result = self.run_program(COMMAND, "hunt", *options, status=1, SPVMUT_PROFILE=profile)
        crashes = [found for found in self.findings(f"{OUT}/findings") if found["kind"] == "crash"]
        self.assertIn("crash: planted_crash", " ".join(found["signature"] for found in crashes))
        self.assertEqual(list((self.folder / OUT / "crashes").iterdir()), [])
        self.assertRegex(result.stdout, r"\ngood +[1-9].*\ncrash +[1-9]")
