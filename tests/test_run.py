"""run: what the interpreter knows, and where it says that it does not."""

import json
import struct

from programs import COMMAND, SEEDS, ShaderTest

SHARED = "shared uint s[8];"


def bits(value):
    return struct.unpack("I", struct.pack("f", value))[0]


class Run(ShaderTest):
    def words(self, body, words=(), *options, **shader):
        return self.result_of(self.compile(body, **shader), words, *options)["buffers"]["0:0"]

    def assert_ends(self, status, reason, body, words=(), **shader):
        result = self.result_of(self.compile(body, **shader), words, "--fuel=300000", status=3)
        self.assertEqual(result["status"], status, result)
        self.assertRegex(result["reason"], reason)


class Values(Run):
    def test_a_given_buffer_is_padded_with_zeros(self):
        words = self.words("w[4] = w[0] + w[1] + w[2];", ["7", "-2", "0x10", "1.5"])
        self.assertEqual(words, [7, 2**32 - 2, 16, bits(1.5), 21] + [0] * 11)

    def test_an_undefined_value_spoils_only_what_depends_on_it(self):
        body = (
            "uvec2 u; u.x = 3; w[0] = u.x; w[1] = u.y + 1; w[2] = 1 << w[2]; w[3] = int(w[3]) % 3;"
        )
        self.assertEqual(self.words(body, [0, 0, 32, -1])[:4], [3, None, None, None])
        text = self.run_program(COMMAND, "run", "a.spv", "--buffer=0:0=0,0,32").stdout
        self.assertRegex(text, r"word 2: undefined, because of %\d+ = OpShiftLeftLogical")

    def test_undefined_behaviour_names_its_instruction(self):
        for reason, body, words in [
            ("OpUDiv: it divides by zero", "w[0] = 1 / w[0];", [0]),
            ("OpSDiv: .*overflows", "w[0] = int(w[0]) / int(w[1]);", [2**31, -1]),
            ("OpStore .*out of bounds", "w[w[0]] = 1;", [16]),
            ("OpLoad: .*out of bounds", "uint a[2] = {1, 2}; w[0] = a[w[0]];", [2]),
            ("OpConvertFToU", "w[0] = uint(uintBitsToFloat(w[0]));", [bits(-2.0)]),
            ("OpBranchConditional .*because of .*OpVariable", "bool b; if (b) w[0] = 1;", []),
        ]:
            self.assert_ends("undefined-behaviour", reason, body, words)

    def test_floats_are_exact_only_where_every_device_agrees(self):
        body = """float a = uintBitsToFloat(w[0]), b = uintBitsToFloat(w[1]);
            w[2] = floatBitsToUint(a * b + a); w[3] = floatBitsToUint(a / b);
            w[4] = floatBitsToUint(a - a); w[5] = floatBitsToUint(a * 3e38);"""
        result = self.result_of(self.compile(body), [1.5, 2.0])
        self.assertEqual(result["buffers"]["0:0"][2:6], [bits(4.5), bits(0.75), 0, None])
        self.assertEqual(result["inexact"], {"0:0": [3, 4]})

    def test_a_branch_on_a_float_needs_a_margin(self):
        body = "if (uintBitsToFloat(w[0]) / 3.0 < 1.0) w[1] = 5;"
        self.assertEqual(self.words(body, [2.9])[1], 5)
        self.assert_ends("uncertain", "OpBranchConditional .*OpFOrdLessThan", body, [3.0])

    def test_relaxed_precision_may_be_16_bits(self):
        body = "mediump uint a = w[0], b = w[1]; w[2] = a + a; w[3] = b + b;"
        self.assertEqual(self.words(body, [9, 40000])[2:4], [18, None])

    def test_layouts(self):
        declarations = """layout(binding = 1, std140) uniform U {
            layout(row_major) mat2x3 m; uint a[2]; uint16_t h[2]; };
            layout(push_constant) uniform P { uint pushed; };
            layout(binding = 2) buffer R { uint n; uvec2 rest[]; } r[2];"""
        body = """w[0] = uint(m[1][2]); w[1] = a[1]; w[2] = uint(h[1]); w[3] = pushed;
            w[4] = r[1].rest.length(); w[5] = r[1].n;"""
        uniform = ",".join(["0"] * 9 + ["7.0"] + ["0"] * 6 + ["8"] + ["0"] * 7 + ["0x50009"])
        given = [f"--buffer=0:1={uniform}", "--buffer=push-constants=4", "--buffer=0:2[1]=6"]
        words = self.words(body, [], *given, declarations=declarations)
        self.assertEqual(words[:6], [7, 8, 9, 4, 127, 6])

    def test_no_specialization_makes_members_overlap(self):
        declarations = """layout(constant_id = 0) const uint n = 1;
            layout(binding = 1) buffer B { uint a[n]; uint after; };"""
        path = self.compile("a[n - 1] = 1; w[0] = after;", declarations)
        reasons = {
            self.run_program(COMMAND, "run", path, f"--input-set={n}", status=None).stdout
            for n in range(6, 12)
        }
        self.assertTrue(any("overlap" in reason for reason in reasons), reasons)

    def test_physical_pointers_get_buffers(self):
        declarations = """layout(buffer_reference) buffer Cell { uint value; };
            layout(push_constant) uniform P { Cell a, b; };"""
        body = "a.value = 3; b.value = 4; w[0] = a.value;"
        self.assertEqual(self.words(body, declarations=declarations)[0], 3)

    def test_stores_after_a_demote_are_dropped(self):
        path = self.compile("w[0] = 1; demote; w[1] = 1;", stage="frag")
        result = self.result_of(path, [])
        self.assertEqual((result["buffers"]["0:0"][:2], result["discarded"]), ([1, 0], True))


class Invocations(Run):
    def test_a_barrier_orders_shared_memory(self):
        body = "s[id] = id * id; barrier(); w[id] = s[7 - id];"
        words = self.words(body, declarations=SHARED, size=8)
        self.assertEqual(words[:8], [i * i for i in range(7, -1, -1)])
        racy = body.replace("barrier();", "")
        self.assert_ends("race", "race", racy, declarations=SHARED, size=8)

    def test_buffers_need_coherence_and_a_memory_barrier(self):
        body = "c[id] = id; memoryBarrierBuffer(); barrier(); w[id] = c[1 - id];"
        buffer = "layout(binding = 1) coherent buffer C { uint c[2]; };"
        self.assertEqual(self.words(body, declarations=buffer, size=2)[:2], [1, 0])
        self.assert_ends("race", "race", body, declarations=buffer.replace("coherent", ""), size=2)
        unfenced = body.replace("memoryBarrierBuffer();", "")
        self.assert_ends("race", "race", unfenced, declarations=buffer, size=2)

    def test_a_barrier_must_be_reached_by_all(self):
        self.assert_ends("undefined-behaviour", "barrier", "if (id < 1) barrier();", size=2)

    def test_what_depends_on_the_order_of_atomics_is_unknown(self):
        body = """w[8 + id] = atomicAdd(w[0], id); atomicExchange(w[1], id);
            atomicMax(w[2], id); if (id == 0) atomicAdd(w[2], 1);
            w[12 + id] = atomicOr(w[4 + id], 1);"""
        words = self.words(body, [0, 0, 0, 0, 2, 4, 6, 8], size=4)
        self.assertEqual(words, [6, None, None, 0, 3, 5, 7, 9] + [None] * 4 + [2, 4, 6, 8])

    def test_subgroups_are_known_only_where_they_have_converged(self):
        body = """uint x = 1; if (id % 2 == 0) { x = 2; w[8 + id] = subgroupAdd(x); }
            w[id] = subgroupInclusiveAdd(x);"""
        words = self.words(body, [], "--subgroup-size=4", size=8)
        self.assertEqual(words, [2, 3, 5, 6] * 2 + [None, 0] * 4)


class Limits(Run):
    def test_what_is_endless_or_huge_is_inconclusive(self):
        self.assert_ends("limit", "fuel", "for (;;) w[0]++;")
        self.assert_ends("limit", "too large", "uint a[1 << 30]; a[w[0]] = 1; w[1] = a[0];")
        huge = "layout(binding = 1) buffer H { uint h[1 << 28]; };"
        self.assert_ends("limit", "too large", "h[0] = 1;", declarations=huge)
        self.assert_ends(
            "limit", "workgroup", "", declarations="layout(local_size_y = 2) in;", size=1024
        )
        calls = "void f0() { w[0] = 1; }" + "".join(
            f"void f{i + 1}() {{ f{i}(); f{i}(); }}" for i in range(300)
        )
        self.assert_ends("limit", "calls", "f300();", declarations=calls)
        self.assert_ends("limit", "fuel", "f60();", declarations=calls)

    def test_another_stage_is_unsupported(self):
        path = self.compile("", "layout(vertices = 3) out;", stage="tesc")
        result = self.run_program(COMMAND, "run", path, status=3)
        self.assertIn("unsupported", result.stdout)

    def test_wrong_options_and_modules_are_named(self):
        path = self.compile("w[0] = 1;")
        for option, cause in [
            ("--buffer=0:5=1", "no buffer 0:5"),
            ("--buffer=0:0=1,x", "SET:BINDING"),
            ("--buffer=0:0=4294967296", "32-bit"),
            ("--entry=other", "'other'"),
            ("--subgroup-size=3", "power of two"),
            ("--on=Voodoo", "Voodoo"),
        ]:
            self.assertIn(cause, self.run_program(COMMAND, "run", path, option, status=2).stderr)
        text = self.run_program("spirv-dis", path).stdout.replace("OpCapability Shader", "")
        result = self.run_program(COMMAND, "run", self.write("bad", text.encode()), status=2)
        self.assertIn("not valid", result.stderr)

    def test_a_driver_gets_the_same_inputs(self):
        seed = SEEDS / "defined-sort.comp.spv"
        results = [
            json.loads(self.run_program(COMMAND, "run", seed, "--json", f"--on={on}").stdout)
            for on in ("interpreter", "llvmpipe")
        ]
        self.assertEqual(*results)
