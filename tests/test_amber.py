"""run, on Amber scripts."""

from programs import COMMAND, ProgramTest

SCRIPT = """#!amber
DEVICE_FEATURE shaderInt64
SHADER compute scale GLSL
#version 450
layout(constant_id = 1) const float factor = 1;
layout(binding = 0) buffer V { vec3 v[]; };
layout(binding = 1) buffer N { int n; uint spare; };
void main() { v[gl_WorkGroupID.x] *= factor; atomicAdd(n, -1); uint u; spare = n < 9 ? spare : u; }
END
BUFFER vectors DATA_TYPE vec3<float> SIZE 2 SERIES_FROM 0.5 INC_BY 1  # padded
BUFFER copy DATA_TYPE vec3<float> SIZE 2 FILL 0
BUFFER count DATA_TYPE int32 DATA
  0x1 7
END
PIPELINE compute first
  ATTACH scale
  BIND BUFFER vectors AS storage DESCRIPTOR_SET 0 \\
      BINDING 0
  BIND BUFFER count AS storage DESCRIPTOR_SET 0 BINDING 1
END
DERIVE_PIPELINE second FROM first
  ATTACH scale SPECIALIZE 1 AS float 2.0
END
REPEAT 2
  RUN second 1 1 1
END
COPY vectors TO copy
RUN first 1 1 1
EXPECT vectors IDX 0 EQ 2 6 10 3.5
EXPECT vectors IDX 20 TOLERANCE 10% EQ 4.2
EXPECT vectors EQ_BUFFER copy
EXPECT count IDX 0 LT -1
"""


class Amber(ProgramTest):
    def run_script(self, status, old="", new="", *options):
        self.assertIn(old, SCRIPT)
        path = self.write("a script", SCRIPT.replace(old, new).encode())
        result = self.run_program(COMMAND, "run", path, *options, status=status)
        return result.stdout + result.stderr

    def test_it_passes_as_editors_save_it_and_on_a_driver(self):
        self.assertIn("(4)", self.run_script(0))
        self.run_script(0, "\n", "\r\n")
        self.run_script(0, "#!amber", "\ufeff#!amber")
        self.run_script(0, "", "", "--on=llvmpipe")

    def test_each_kind_of_expectation_can_fail(self):
        self.assertIn("line 29: vectors at byte 16", self.run_script(1, "10 3.5", "10 3.501"))
        self.run_script(1, "10%", "5%")
        self.run_script(1, "COPY vectors TO copy", "")
        self.run_script(1, "LT -1", "LT -2")

    def test_an_undefined_value_or_a_race_is_no_verdict(self):
        self.assertIn("race", self.run_script(3, "RUN first 1", "RUN first 2"))
        script = SCRIPT.replace("0x1 7", "50 7").replace("IDX 0 LT -1", "IDX 4 EQ 0")
        result = self.run_program(COMMAND, "run", self.write("u", script.encode()), status=3)
        self.assertIn("undefined", result.stdout)

    def test_what_it_lacks_is_named_before_any_verdict(self):
        for old, new, name in [
            ("SHADER compute", "SHADER fragment", "'fragment'"),
            ("GLSL", "HLSL", "'HLSL'"),
            ("count AS storage", "count AS storage_image", "'storage_image'"),
            ("LT -1", "LT -2\nIMAGE i DATA_TYPE int32", "'IMAGE'"),
            ("RUN first", "RUN third", "'third'"),
            ("float factor", "flaot factor", "glslangValidator"),
            ("SIZE 2 FILL", "SIZE 999999999 FILL", "limit"),
        ]:
            self.assertIn(name, self.run_script(2, old, new))
