"""What describe_finding adds to a finding, and the page of `report`."""

import base64
import html.parser
import json
import re
import shutil
import urllib.parse

from bench.reproduce import judge
from programs import BUILD, COMMAND, SOURCE, DriverTest

HOSTILE = "a'b\"c `touch x` $(touch x)\nEND\n```\n<script>alert(1)</script> {{env}} \\ # %s"
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
)
# A program that changes a module's text, with the sed script that is its first argument.
EDITOR = """#!/bin/sh
spirv-dis --raw-id "$2" | sed "$1" |
    spirv-as --target-env vulkan1.1 --preserve-numeric-ids - -o "$3"
"""
# An optimizer that changes nothing.
COPIER = """#!/bin/sh
while [ $# -gt 0 ]; do
    case $1 in -o) out=$2; shift ;; -*) ;; *) in=$1 ;; esac
    shift
done
cp "$in" "$out"
"""


class FindingTest(DriverTest):
    def store(self, module, name="f", **keys):
        """A finding as a harness leaves it."""
        folder = self.folder / "out/findings" / name
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(self.folder / module, folder / "module.spv")
        finding = {"format": 1, "kind": "crash", "target": "opt", "signature": name, "flags": []}
        finding |= {"env": "vulkan1.1", "inputs": 0, "detail": ""}
        (folder / "finding.json").write_text(json.dumps(finding | keys))
        return folder

    def describe(self, module, name="f", **keys):
        folder = self.store(module, name, **keys)
        self.run_program(BUILD / "bin/describe-findings", folder)
        return folder

    def fault(self, path, text=None):
        """One of tests/faults as a finding, or None unless both optimizers have that fault."""
        text = text or path.read_text()
        header = dict(re.findall(r"^; (\w+): (.*)", text, re.MULTILINE))
        source = self.write("a.spvasm", text.encode())
        self.run_program(COMMAND, "mark", source, "-o", "a.spv", "--opt=" + header["opt"])
        for options in ["--spirv-opt=spirv-opt"], []:
            line = self.run_program(COMMAND, "check", "a.spv", *options, status=None).stdout
            if not line.startswith(f"spirv-opt: {header['kind']}: "):
                return None
        detail = line.split(": ", 2)[2].rsplit("\nflags: ", 1)[0]
        keys = {"kind": header["kind"], "env": header["env"], "flags": header["opt"].split()}
        return self.describe("a.spv", path.stem, detail=detail, **keys)

    def program(self, name, text):
        (self.folder / self.write(name, text.encode())).chmod(0o755)
        return str(self.folder / name)

    def repro(self, folder, status, *options, **variables):
        script = folder / "repro.sh"
        variables["SPIRV_MUTATE"] = str(COMMAND)
        return self.run_program(script, *options, status=status, **variables).stderr

    def judge(self, folder):
        return judge(folder, COMMAND, self.folder, self.environment())


class Scripts(FindingTest):
    def test_real_faults_show_on_stock_tools_and_not_on_mended_ones(self):
        mended = self.program("mended", COPIER)
        kinds = set()
        for path in sorted(SOURCE.glob("tests/faults/[fo]*/*.spvasm")):
            with self.subTest(path.stem):
                if not (folder := self.fault(path)):
                    continue
                kind = json.loads((folder / "finding.json").read_text())["kind"]
                kinds.add(kind)
                wanted = "shows, in Amber too" if kind == "wrong-value" else "shows"
                self.assertEqual(self.judge(folder), wanted)
                self.repro(folder, 0, SPIRV_OPT=mended)
                self.repro(folder, 125, SPIRV_OPT="no-such-program")
                self.assertEqual((folder / "output.spvasm").exists(), kind != "crash")
                for file in folder.iterdir():
                    self.assertNotIn(bytes(self.folder.parent) + b"/", file.read_bytes())
        self.assertEqual(kinds, {"crash", "invalid-output", "wrong-value"})

    def test_hostile_names_stay_text(self):
        path = SOURCE / "tests/faults/open/fission-reorders-two-stores.spvasm"
        quoted = '"' + re.sub(r'(["\\])', r"\\\1", HOSTILE) + '"'
        text = path.read_text().replace('"main"', quoted)
        text = text.replace("OpDecorate", f"OpName %main {quoted}\nOpDecorate", 1)
        folder = self.fault(path, text)
        self.assertEqual(self.judge(folder), "shows, in Amber too")
        shader = (folder / "repro.amber").read_text().split("END")[0]
        self.assertTrue(shader.endswith("OpFunctionEnd\n"))

        # The module comes back from the report as a Markdown reader would take it.
        report = (folder / "report.md").read_text()
        blocks = re.findall(r"^(```+)\n(.*?)\n\1`*$", report, re.MULTILINE | re.DOTALL)
        self.assertEqual(blocks[-2][1] + "\n", (folder / "module.spvasm").read_text())

        keys = dict.fromkeys(["signature", "detail", "env", "rule"], HOSTILE)
        folder = self.describe("a.spv", flags=[HOSTILE], tools={HOSTILE: HOSTILE}, **keys)
        echo = self.program("echo", '#!/bin/sh\nprintf "[%s]" "$@"\n')
        self.assertIn(f"[--target-env={HOSTILE}][{HOSTILE}]", self.repro(folder, 0, SPIRV_OPT=echo))
        self.assertFalse((self.folder / "x").exists())
        report = (folder / "report.md").read_text()
        prose = re.sub(r"^(```+)\n.*?\n\1`*$", "", report, flags=re.MULTILINE | re.DOTALL)
        self.assertNotRegex(prose, r"(?<!\\)(<script|`touch)|\nEND")

    def test_a_crash_says_what_it_needs_and_hides_folders(self):
        log = (
            "fuzz: /home/me/src/fold.cpp:12: int f(): Assertion `a / b' failed.\n#1 (/opt/x.so+0x5)"
        )
        log = f"INFO: Seed: 1\nRunning: work/input\n{log}"
        folder = self.describe(self.compile(""), flags=["--ccp"], detail=log)
        self.assertIn("needs a build with assertions", self.repro(folder, 0))
        report = (folder / "report.md").read_text()
        self.assertIn(
            "fuzz: fold.cpp:12: int f(): Assertion `a / b' failed.\n#1 (x.so+0x5)", report
        )
        self.assertIn("needs a build with assertions", report)
        self.assertNotIn("Running", report)

    def test_each_kind_shows_only_with_a_faulty_tool(self):
        module = self.compile("w[0] = w[1] + 1;")
        self.write("cut.spv", self.read(module)[:-4])
        crash, refuse = "kill -SEGV $$", "exit 1"
        for target, kind, source, variable, fault in [
            ("val", "crash", "cut.spv", "SPIRV_VAL", crash),
            ("val", "crash", module, "SPIRV_AS", crash),
            ("val", "invalid-accepted", "cut.spv", "SPIRV_VAL", "exit 0"),
            ("val", "valid-refused", module, "SPIRV_VAL", refuse),
            ("val", "round-trip", module, "SPIRV_DIS", refuse),
            ("val", "round-trip", module, "SPIRV_DIS", 'spirv-dis "$@"; sed -i s/IAdd/ISub/ "$4"'),
            ("opt", "leak", module, "SPIRV_OPT", "echo ERROR: LeakSanitizer: leaks; exit 23"),
            ("opt", "hang", module, "SPIRV_OPT", "exec timeout 0.01 sleep 9"),
            (
                "opt",
                "out-of-memory",
                module,
                "SPIRV_OPT",
                f"[ $(ulimit -v) = unlimited ] || {crash}",
            ),
        ]:
            with self.subTest(kind=kind, fault=fault):
                folder = self.describe(source, target=target, kind=kind)
                self.repro(folder, 0)
                self.repro(folder, 1, **{variable: self.program("tool", f"#!/bin/sh\n{fault}\n")})

    def test_the_stock_validator_takes_a_markers_flags(self):
        flags = ["--target-env=vulkan1.2", "--relax-block-layout"]
        folder = self.describe(self.compile(""), target="val", flags=flags)
        tool = '#!/bin/sh\nspirv-val "$@" && [ "$4" = vulkan1.2 ] && kill -SEGV $$\n'
        self.repro(folder, 1, SPIRV_VAL=self.program("tool", tool))

    def test_a_command_gets_its_words(self):
        self.program("a 'tool'", '#!/bin/sh\n[ "$1|$2" = \'$(x)|\' ] && cp "${3#-i=}" "$4"\n')
        self.program("then", '#!/bin/sh\n[ -s "$1" ] && [ -e faulty ] && exit 101\n')
        keys = {"command": "\"./a 'tool'\" $(x) '' -i={in} {out}", "then": "./then {in} {out}"}
        folder = self.describe(self.compile(""), target="command", **keys)
        self.repro(folder, 0)
        self.write("faulty", b"")
        self.repro(folder, 1)

    def miscompiled(self, edit, body, declarations=""):
        self.program("edit", EDITOR)
        keys = {"target": "command", "command": f"./edit '{edit}' {{in}} {{out}}"}
        return self.describe(self.compile(body, declarations), kind="wrong-value", **keys)

    def test_amber_scripts_hold_every_kind_of_input_and_result(self):
        declarations = """
            layout(constant_id = 3) const uint c = 0;
            layout(push_constant) uniform P { uint p; };
            layout(binding = 1) uniform U { uint u; } us[2];
            layout(binding = 2) buffer F { float f[4]; float16_t h[2]; double d; };"""
        for edit, body, wanted in [
            ("s/IMul/ISub/", "uint n; w[1] = n; w[0] = c == 0 ? 0 : p * us[1].u;", "SPECIALIZE 3"),
            ("s/Sin/Cos/", "f[0] = sin(f[1]);", " GE "),
            ("s/FMul/FAdd/", "f[0] = f[1] * 0.0;", " NE "),
            ("s/FDiv/FAdd/", "h[1] = float16_t(f[1] / 3.0);", "storageBuffer16BitAccess"),
            ("s/FDiv/FAdd/", "d = -d / 3.0;", "shaderFloat64"),
        ]:
            with self.subTest(body):
                folder = self.miscompiled(edit, body, declarations)
                self.assertIn(wanted, (folder / "repro.amber").read_text())
                self.assertEqual(self.judge(folder), "shows, in Amber too")

    def test_a_drivers_faults_show_on_it_alone(self):
        self.configure(bad=self.planted("wrong"), good={})
        module = self.compile("w[0] = w[1] ^ w[1];")
        line = self.run_program(COMMAND, "check", module, "--on=bad", status=1).stdout
        keys = {"target": "vulkan", "driver": "bad", "on": "bad", "driver_version": "1.2.3"}
        folder = self.describe(module, kind="wrong-value", detail=line.split(": ", 2)[2], **keys)
        self.assertEqual(self.judge(folder), "shows, in Amber too")
        self.repro(folder, 0, "good")
        self.run_program(COMMAND, "run", folder / "repro.amber", "--on=good")
        self.assertIn("- bad: 1.2.3\n", (folder / "report.md").read_text())

    def test_optimization_in_a_script_needs_known_flags(self):
        script = (
            self.fault(SOURCE / "tests/faults/open/umin-folded-by-type-signedness.spvasm")
        ) / "repro.amber"
        text = re.sub(r"\n    -.*", "\n    -o=file", script.read_text())
        result = self.run_program(COMMAND, "run", self.write("a.amber", text.encode()), status=2)
        self.assertIn("'-o=file' is not supported", result.stderr)


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text, self.open = [], "", []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        self.open += [] if tag in ("meta", "img") else [tag]

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text += data

    def all(self, tag):
        return [attributes for name, attributes in self.tags if name == tag]


class Report(FindingTest):
    def page(self, folder="out"):
        self.run_program(COMMAND, "report", folder)
        page = Page(self.read(f"{folder}/report.html").decode())
        self.assertEqual((page.open, page.all("script"), page.all("link")), ([], [], []))
        anchors = {"#" + attributes.get("id", "") for _, attributes in page.tags}
        self.assertLessEqual({link["href"] for link in page.all("a")}, anchors)
        return page

    def test_it_shows_values_a_diff_and_images_with_or_without_descriptions(self):
        folder = self.fault(SOURCE / "tests/faults/open/umin-folded-by-type-signedness.spvasm")
        (folder / "actual.png").write_bytes(PNG)
        detail = json.loads((folder / "finding.json").read_text())["detail"]
        expected, actual = re.search(r"expected (.*), actual (.*) \(entry", detail).groups()
        for _ in range(2):
            before = sorted(folder.iterdir())
            page = self.page()
            self.assertIn(f"Expected{expected}\nActual{actual}\n", page.text)
            self.assertRegex(page.text, r"\n-%\d+ = OpExtInst .* UMin")
            data = page.all("img")[0]["src"].removeprefix("data:image/png,")
            self.assertEqual(urllib.parse.unquote_to_bytes(data), PNG)
            self.assertEqual(sorted(folder.iterdir()), before)
            for path in [*folder.glob("*.spvasm"), *folder.glob("repro.*")]:
                path.unlink()

    def test_it_counts_escapes_and_starts_no_command(self):
        module = self.compile("")
        for i in range(12):
            self.store(module, f"n{i}", flags=["-O", f"--pass{i % 3 // 2}"], count=1234)
        keys = dict.fromkeys(["kind", "signature", "detail", "driver", "env"], HOSTILE)
        self.store(module, "<i>\"'", target="vulkan", tools={HOSTILE: HOSTILE}, **keys)
        self.store(module, "c", kind="wrong-value", target="command", command="touch x {in}")
        (self.store(module, "broken") / "finding.json").write_text("{")
        (self.store(module, "odd", flags=7, tools=[1], count="x", detail=3) / "module.spv").unlink()
        page = self.page()
        for text in "15 findings", "--pass0 8", "--pass1 4", "1,234 cases", "broken cannot be read":
            self.assertIn(text, page.text)
        self.assertGreaterEqual(page.text.count(HOSTILE), 6)
        self.assertEqual((len(page.all("details")), page.all("i")), (15, []))
        self.assertFalse((self.folder / "x").exists())

    def test_it_draws_progress_and_ranks_steps(self):
        (self.folder / "out").mkdir()
        self.assertIn("No findings", self.page().text)
        rows = "0,0,0,1,0\r\n\r\n30,5000,150,7,1\r\n60,12345,200,9,2\r\n61,1"
        self.write(
            "out/progress.csv", f"\ufeffseconds,runs,coverage,corpus,findings\r\n{rows}".encode()
        )
        self.write("out/steps.csv", b"step,applied,kept,findings\nidle,0,0,0\n<b>,2000,5,1")
        page = self.page()
        self.assertEqual(page.all("polyline")[0]["points"], "0.0,1000.0 500.0,250.0 1000.0,0.0 ")
        self.assertIn("12,345 runs in 60 s", page.text)
        self.assertIn("<b>12,0002.55\nidle000.00", page.text)

    def test_it_writes_where_it_is_told_and_refuses_what_is_no_folder(self):
        folder = self.store(self.compile(""))
        for source in folder, folder.parent:
            self.run_program(COMMAND, "report", source, "-o", "a page")
            self.assertIn(b"<h1>1 finding</h1>", self.read("a page"))
        for name in "missing", "a.spv":
            self.assertIn(name, self.run_program(COMMAND, "report", name, status=2).stderr)
