"""On a machine without Vulkan, the command starts, and says what is missing."""

from programs import COMMAND, SEEDS, ProgramTest

MODULE = SEEDS / "defined-gcd.comp.spv"


class NoDriver(ProgramTest):
    def test_no_loader(self):
        self.write("libvulkan.so.1", b"")
        broken = {"LD_LIBRARY_PATH": str(self.folder)}
        self.run_program(COMMAND, "run", MODULE, **broken)
        result = self.run_program(COMMAND, "run", MODULE, "--on=llvmpipe", status=2, **broken)
        self.assertIn("install libvulkan1", result.stderr)

    def test_no_driver(self):
        result = self.run_program(
            COMMAND, "run", MODULE, "--on=llvmpipe", status=2, VK_ICD_FILENAMES="absent.json"
        )
        self.assertIn("absent.json gives no Vulkan 1.1 device", result.stderr)
