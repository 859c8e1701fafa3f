/* What makes two findings the same. */
#include "harnesses/crash_log.h"
#include "harnesses/finding.h"
#include "tests/support.h"

static void a_fault_is_named_by_its_top_frames(void **state)
{
    struct crash crash = crash_from_log(
        "==7==ERROR: UndefinedBehaviorSanitizer: SEGV on unknown address 0x000000000028\n"
        "    #0 0x5581 in std::vector<int>::at(unsigned long) (/b/fuzz-opt+0x1) (BuildId: 12)\n"
        "    #1 0x5582 in bool std::_Function_handler<int>::invoke() (/b/fuzz-opt+0x2)\n"
        "    #2 0x5582 in operator() fold.cpp:7:1\n"
        "    #2 0x5583 in opt::(anonymous namespace)::Fold(std::vector<int> const&) "
        "(/b/fuzz-opt+0x3)\n"
        "    #3 0x5584 in bool opt::Walk<int>(int) walk.cpp:12:3\n"
        "    #4 0x5585 in opt::Walk(int) walk.cpp:19:3\n"
        "    #4 0x5585 in opt::Function::WhileEachInst(int) function.cpp:8:3\n"
        "    #4 0x5585 in opt::Module::ForEachInst(int) module.cpp:9:3\n"
        "    #5 0x7f01  (/usr/lib/libdriver.so+0x4d2) (BuildId: 34)\n"
        "    #6 0x5586 in opt::Run() (/b/fuzz-opt+0x6)\n");
    assert_string_equal(crash.kind, "crash");
    assert_string_equal(crash.signature, "opt::Fold < opt::Walk < libdriver.so+0x4d2");
}

static void an_abort_is_named_by_what_called_it(void **state)
{
    struct crash crash =
        crash_from_log("==7== ERROR: libFuzzer: deadly signal\n"
                       "    #0 0x5581 in __sanitizer_print_stack_trace (/b/fuzz-opt+0x1)\n"
                       "    #1 0x5582 in fuzzer::Fuzzer::CrashCallback() (/b/fuzz-opt+0x2)\n"
                       "    #2 0x7f01  (/lib/x86_64-linux-gnu/libc.so.6+0x3c04f)\n"
                       "    #3 0x7f02 in raise signal/../sysdeps/posix/raise.c:26:13\n"
                       "    #4 0x7f03 in abort stdlib/./stdlib/abort.c:79:7\n"
                       "    #5 0x5583 in opt::Pass::Run() (/b/fuzz-opt+0x3)\n");
    assert_string_equal(crash.signature, "opt::Pass::Run");
}

static void an_assertion_is_named_without_its_folder_or_line(void **state)
{
    struct crash crash =
        crash_from_log("Running: x\n"
                       "harness: /src/opt/fold.cpp:12: int opt::f(): Assertion `a && b' failed.\n"
                       "==7== ERROR: libFuzzer: deadly signal\n");
    assert_string_equal(crash.signature, "fold.cpp: Assertion `a && b' failed.");
}

static void a_hang_has_no_frames_and_a_clean_run_no_kind(void **state)
{
    struct crash crash = crash_from_log("==7== ERROR: libFuzzer: timeout after 11 seconds\n"
                                        "    #0 0x5583 in opt::Pass::Run() (/b/fuzz-opt+0x3)\n");
    assert_string_equal(crash.kind, "hang");
    assert_string_equal(crash.signature, "");
    assert_null(crash_from_log("Executed x in 1 ms\n").kind);
}

static void a_message_loses_its_ids(void **state)
{
    char message[] = "ID '12[%12]' defined in block '7[%then_3]' is 32 bits\n  %12 = OpLoad";
    strip_numbers(message);
    assert_string_equal(message, "ID 'N' defined in block 'N' is N bits");
}

static void a_crash_without_a_marker_gets_the_environment_of_its_version(void **state)
{
    const char *const expected[] = {"vulkan1.0",       "vulkan1.1", "vulkan1.1", "vulkan1.1",
                                    "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3", "vulkan1.3"};
    for (uint32_t minor = 0; minor < COUNT_OF(expected); minor++) {
        uint32_t header[] = {SpvMagicNumber, SPIRV_VERSION(1, minor)};
        assert_string_equal(env_lowest_vulkan((struct words){header, 2}), expected[minor]);
    }
    assert_string_equal(env_lowest_vulkan((struct words){0}), "vulkan1.0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_is_named_by_its_top_frames),
        cmocka_unit_test(an_abort_is_named_by_what_called_it),
        cmocka_unit_test(an_assertion_is_named_without_its_folder_or_line),
        cmocka_unit_test(a_hang_has_no_frames_and_a_clean_run_no_kind),
        cmocka_unit_test(a_message_loses_its_ids),
        cmocka_unit_test(a_crash_without_a_marker_gets_the_environment_of_its_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
