"""What a hunt survives, its other targets and seeds, and triage."""

import csv
import resource
import shutil
import subprocess

from bench.kill_hunt import kill_and_resume, raw_signatures
from programs import BUILD, COMMAND, SEEDS, ShaderTest
from test_hunt import OUT, install_planted

CRASHING = {"PLANT": "crash", "SPVMUT_ONLY": "change-passes"}
SEED = SEEDS / "defined-bits.comp.spv"


def table(path):
    return list(csv.DictReader(path.read_text().splitlines()))


class Survival(ShaderTest):
    def setUp(self):
        super().setUp()
        self.hunt = [install_planted(self.folder), "hunt", "--target=opt"]
        self.out = self.folder / OUT

    def test_a_killed_hunt_resumes_and_its_tables_go_on(self):
        environment = self.environment() | CRASHING
        self.assertEqual(len(kill_and_resume(self.hunt, self.out, [0.05, 2.5], environment)), 1)
        rows = table(self.out / "progress.csv")
        for column in ("seconds", "runs", "coverage"):
            values = [int(row[column]) for row in rows]
            self.assertEqual(values, sorted(values))
            self.assertGreater(values[-1], 0)
        [step] = [row for row in table(self.out / "steps.csv") if row["applied"] != "0"]
        self.assertEqual(step["step"], "change-passes")
        self.assertLess(0, int(step["findings"]))
        self.assertLess(int(step["findings"]) + int(step["kept"]), int(step["applied"]))
        # The harness outlived its crashes, and the engine bred from none of them.
        self.assertNotIn("deadly signal", (self.out / "engine-0.log").read_text())
        for path in (self.out / "corpus").iterdir():
            self.assertNotIn(b"--ccp", path.read_bytes())

    def test_a_slow_run_is_abandoned_and_kept_as_a_suspect(self):
        (self.out / "corpus").mkdir(parents=True)
        self.write(f"{OUT}/.hunt", b"")
        self.run_program(COMMAND, "mark", SEED, "-o", f"{OUT}/corpus/0", "--opt=--ccp")
        self.run_program(*self.hunt, "--time=4", "--out", OUT, status=3, PLANT="spin")
        self.assertTrue(list(self.out.glob("crashes/timeout-*+1")))

    def test_a_failed_write_stops_it_and_loses_nothing(self):
        with subprocess.Popen(
            [*self.hunt, "--time=100", "--out", self.out],
            env=self.environment() | CRASHING,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        ) as hunt:
            while not self.findings(f"{OUT}/findings"):
                self.assertRaises(subprocess.TimeoutExpired, hunt.wait, 0.05)
            resource.prlimit(hunt.pid, resource.RLIMIT_FSIZE, (10, 10))
            self.assertRegex(hunt.communicate()[1], "cannot write .* Every finding is kept")
        self.assertEqual(len(raw_signatures(self.out)), 1)


class AnyTool(ShaderTest):
    def test_a_miscompile_in_a_round_trip_is_found_from_the_users_seeds(self):
        (self.folder / "my seeds/deeper").mkdir(parents=True)
        text = self.run_program("spirv-dis", self.compile("w[2] = w[0] ^ w[1];")).stdout
        self.write("my seeds/deeper/xor.txt", b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
        self.write("my seeds/README", b"Not a module.")
        self.write("cross.sh", b'spirv-cross -V "$1" | sed "$3" > "$2"')
        then = "glslangValidator --target-env vulkan1.1 -S comp {in} -o {out}"
        options = ["--then", then, "--seeds=my seeds", "--time=4", "--out", OUT]
        planted = "sh cross.sh {in} {out} 's/ ^ / | /'"
        result = self.run_program(COMMAND, "hunt", "--command", planted, *options, status=1)
        self.assertIn("left out 1 files", result.stderr)
        self.assertEqual(len(list((self.folder / OUT / "corpus").glob("seed-*"))), 1)
        finding = next(f for f in self.findings(f"{OUT}/findings") if f["kind"] == "wrong-value")
        self.assertEqual((finding["target"], finding["then"]), ("command", then))
        for command, fails in ((finding["command"], True), ("sh cross.sh {in} {out} ''", False)):
            harness = [BUILD / "bin/fuzz-command", "a.spv"]
            run = self.run_program(*harness, status=None, SPVMUT_COMMAND=command, SPVMUT_THEN=then)
            self.assertEqual("wrong-value" in run.stderr, fails, run.stderr)

    def test_refusals_name_the_cause(self):
        for options, cause in (
            (["--command=no-such-tool {in}"], "cannot run no-such-tool"),
            (["--command=true"], "{in}"),
            (["--target=opt", "--then=true"], "--then needs"),
            (["--target=opt", "--seeds=missing"], "missing"),
            (["--target=opt", "--suppress=missing"], "missing"),
        ):
            result = self.run_program(COMMAND, "hunt", *options, "--time=9", "--out=o", status=2)
            self.assertIn(cause, result.stderr)
            self.assertFalse((self.folder / "o").exists())


class Triage(ShaderTest):
    def snapshot(self):
        paths = (self.folder / "theirs").rglob("*")
        return {
            path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in paths
        }

    def test_each_engines_files_are_grouped_counted_once_and_left_alone(self):
        names = ["afl/s1/crashes/id:000000,sig:11", "afl/s2/hangs/id:000001", "crash-1", "oom-2"]
        names += ["clusterfuzz-testcase-minimized-x-3", "afl/s1/queue/id:000000"]
        for number, name in enumerate(names):
            path = self.folder / "theirs" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            passes = "--opt=" + "--merge-blocks " * number + "--ccp --strip-debug"
            self.run_program(COMMAND, "mark", SEED, "-o", path, passes)
        shutil.copy(SEED, self.folder / "theirs/timeout-4")
        before = self.snapshot()
        command = install_planted(self.folder)
        for plant, kind in (("crash", "crash"), ("invalid", "invalid-output")):
            for new in (6, 0):
                triage = [command, "triage", "theirs", "--out", plant]
                result = self.run_program(*triage, status=1, PLANT=plant)
                self.assertIn(f"6 crash files, {new} of them new", result.stdout)
                [finding] = self.findings(f"{plant}/findings")
                self.assertEqual((finding["kind"], finding["flags"][-1]), (kind, "--ccp"))
                self.assertEqual(finding["count"], 5)
        self.assertEqual(len(list((self.folder / "crash/unconfirmed").iterdir())), 1)
        self.assertEqual(self.snapshot(), before)
        self.run_program(command, "triage", "theirs", "--out=theirs", status=2)

    def test_findings_are_reduced_described_and_can_be_suppressed(self):
        (self.folder / "theirs").mkdir()
        self.compile("w[2] = w[0] ^ w[1]; w[3] = w[4] * 7;", name="theirs/crash-1")
        self.write("tool.sh", b'spirv-dis "$1" | grep -q OpBitwiseXor && kill -SEGV $$')
        triage = [COMMAND, "triage", "theirs", "--command=sh tool.sh {in}"]
        self.assertIn("triaged/report.html", self.run_program(*triage, status=1).stdout)
        [finding] = self.findings("triaged/findings")
        self.assertTrue(finding["reduced"])
        assembly = (finding["path"] / "module.spvasm").read_text()
        self.assertEqual(("OpBitwiseXor" in assembly, "OpIMul" in assembly), (True, False))

        self.write("known", b"\xef\xbb\xbf# ours\r\n\r\nother\r\n*Segm?ntation* ")
        self.run_program(*triage, "--suppress=known")
        self.assertEqual(self.findings("triaged/findings"), [])
        self.run_program(*triage, status=1)
        harness = [BUILD / "bin/fuzz-command", "theirs/crash-1"]
        self.run_program(*harness, SPVMUT_COMMAND="sh tool.sh {in}", SPVMUT_SUPPRESS="known")
        self.run_program(*harness, SPVMUT_COMMAND="sh tool.sh {in}", status=77)
