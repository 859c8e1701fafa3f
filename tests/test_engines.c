/* The entry points, called as the engines call them. */
#include "mutator/engines/afl.h"
#include "tests/support.h"

#include <dlfcn.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ROOM = 1 << 16
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t max_size,
                                 unsigned int seed);

static _Alignas(uint32_t) uint8_t buffer[ROOM];

static void *plugin_symbol(const char *name)
{
    static void *plugin;
    plugin = plugin ? plugin : dlopen("lib/libspirv-mutate-afl.so", RTLD_NOW);
    assert_non_null(plugin);
    void *symbol = dlsym(plugin, name);
    assert_non_null(symbol);
    return symbol;
}

#define PLUGIN(name) (__extension__(__typeof__(name) *) plugin_symbol(#name))

static void both_fall_back_on_what_is_no_module(void **state)
{
    struct spvmut_bytes seed = seed_named("defined-bits.comp.spv");
    const struct spvmut_bytes inputs[] = {{seed.data, 0},
                                          {(const uint8_t *)" ", 1},
                                          {seed.data, seed.size / 2},
                                          {seed.data + 7, 100}};
    void *plugin = PLUGIN(afl_custom_init)(NULL, 1);
    for (unsigned int i = 0; i < COUNT_OF(inputs); i++) {
        uint8_t *out;
        memcpy(buffer, inputs[i].data, inputs[i].size);
        size_t size = PLUGIN(afl_custom_fuzz)(plugin, buffer, inputs[i].size, &out, NULL, 0, ROOM);
        assert_valid((struct spvmut_bytes){out, size}, "vulkan1.3");
        size = LLVMFuzzerCustomMutator(buffer, inputs[i].size, ROOM, i);
        assert_valid((struct spvmut_bytes){buffer, size}, "vulkan1.3");
    }
    PLUGIN(afl_custom_deinit)(plugin);
}

static bool has_donors_constant(const uint8_t *data, size_t size)
{
    struct words words = words_of((struct spvmut_bytes){data, size});
    for (size_t i = 0; i < words.count; i++)
        if (words.at[i] == 123456789)
            return true;
    return false;
}

static void both_splice_code_from_the_other_input(void **state)
{
    setenv("SPVMUT_ONLY", "splice-computation", 1);
    void *plugin = PLUGIN(afl_custom_init)(NULL, 1);
    unsetenv("SPVMUT_ONLY");
    struct spvmut_bytes input = shader("", "OpReturn", "");
    struct spvmut_bytes other =
        shader("%k = OpConstant %uint 123456789",
               "%a = OpIAdd %uint %x %k\n%b = OpIMul %uint %a %a\nOpReturn", "");
    uint32_t by_afl = 0;
    uint32_t by_libfuzzer = 0;
    for (unsigned int call = 0; call < 200; call++) {
        uint8_t *out;
        size_t size = PLUGIN(afl_custom_fuzz)(plugin, (uint8_t *)input.data, input.size, &out,
                                              (uint8_t *)other.data, other.size, ROOM);
        by_afl += has_donors_constant(out, size);
        size = LLVMFuzzerCustomCrossOver(input.data, input.size, other.data, other.size, buffer,
                                         ROOM, call);
        by_libfuzzer += has_donors_constant(buffer, size);
    }
    assert_true(by_afl && by_libfuzzer);
    PLUGIN(afl_custom_deinit)(plugin);
}

static void libfuzzer_chains_calls_in_place_within_its_limit(void **state)
{
    struct spvmut_bytes seed = seed_named("defined-switch.comp.spv");
    size_t size = seed.size;
    memcpy(buffer, seed.data, size);
    for (unsigned int call = 0; call < 200; call++) {
        size = LLVMFuzzerCustomMutator(buffer, size, 4096, call);
        assert_in_range(size, 1, 4096);
        assert_valid((struct spvmut_bytes){buffer, size}, "vulkan1.1");
    }

    /* -minimize_crash asks for less than it gives. */
    size_t smaller = LLVMFuzzerCustomMutator(buffer, size, size - 200, 0);
    assert_in_range(smaller, 1, size - 200);
    assert_valid((struct spvmut_bytes){buffer, smaller}, "vulkan1.1");
}

static void with_no_mutant_the_buffer_stays(void **state)
{
    struct spvmut_bytes seed = seed_named("defined-switch.comp.spv");
    memcpy(buffer, seed.data, seed.size);
    assert_int_equal(LLVMFuzzerCustomMutator(buffer, seed.size, 64, 0), 0);
    assert_memory_equal(buffer, seed.data, seed.size);

    uint8_t *out = NULL;
    void *plugin = PLUGIN(afl_custom_init)(NULL, 1);
    assert_int_equal(PLUGIN(afl_custom_fuzz)(plugin, buffer, seed.size, &out, NULL, 0, 64), 0);
    assert_non_null(out);
    PLUGIN(afl_custom_deinit)(plugin);
}

static void the_plugin_obeys_its_variables_and_names_its_steps(void **state)
{
    setenv("SPVMUT_ONLY", "split-block", 1);
    setenv("SPVMUT_STEPS", "3", 1);
    void *plugin = PLUGIN(afl_custom_init)(NULL, 1);
    unsetenv("SPVMUT_ONLY");
    unsetenv("SPVMUT_STEPS");
    struct spvmut_bytes seed = seed_named("defined-bits.comp.spv");
    uint8_t *out;
    size_t size =
        PLUGIN(afl_custom_fuzz)(plugin, (uint8_t *)seed.data, seed.size, &out, NULL, 0, ROOM);
    assert_int_equal(count_of_op((struct spvmut_bytes){out, size}, SpvOpLabel), 4);
    assert_string_equal(PLUGIN(afl_custom_describe)(plugin, 200),
                        "spvmut:split-block+split-block+split-block");
    assert_string_equal(PLUGIN(afl_custom_describe)(plugin, 29), "spvmut:split-block");
    assert_string_equal(PLUGIN(afl_custom_describe)(plugin, 3), "spv");
    PLUGIN(afl_custom_deinit)(plugin);
}

static void trimming_offers_valid_smaller_modules_and_keeps_the_accepted(void **state)
{
    struct spvmut_bytes best = mutant_of(mutator_with((struct spvmut_options){.steps = "200"}),
                                         seed_named("defined-switch.comp.spv"), 0);
    void *plugin = PLUGIN(afl_custom_init)(NULL, 1);
    int32_t rounds = PLUGIN(afl_custom_init_trim)(plugin, (uint8_t *)best.data, best.size);
    assert_true(rounds > 1);
    for (int32_t round = 0; round < rounds;) {
        uint8_t *out;
        size_t size = PLUGIN(afl_custom_trim)(plugin, &out);
        assert_in_range(size, 1, best.size - 1);
        assert_valid((struct spvmut_bytes){out, size}, "vulkan1.1");
        best.size = round % 2 ? size : best.size;
        int32_t next = PLUGIN(afl_custom_post_trim)(plugin, (unsigned char)(round % 2));
        assert_true(next > round);
        round = next;
    }

    /* What is no module is left as it is. */
    uint8_t *out = NULL;
    rounds = PLUGIN(afl_custom_init_trim)(plugin, (uint8_t *)"garbage", 7);
    assert_int_equal(PLUGIN(afl_custom_trim)(plugin, &out), 0);
    assert_non_null(out);
    assert_int_equal(PLUGIN(afl_custom_post_trim)(plugin, 0), rounds);
    PLUGIN(afl_custom_deinit)(plugin);
}

static void leave(int signal_number)
{
    _Exit(42);
}

/* The planted crash is a read of a page that may not be read. It must run before any other call,
 * because the mutator takes over the handlers that it finds at its first. */
static void a_crash_in_the_mutator_is_noted_and_handed_on(void **state)
{
    const char *path = "spvmut-crash-seed77-max4096.spv";
    uint8_t *page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    remove(path);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, leave);
        LLVMFuzzerCustomMutator(page, 100, 4096, 77);
        _Exit(0);
    }
    int status;
    waitpid(child, &status, 0);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) == 42);
    assert_int_equal(remove(path), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_in_the_mutator_is_noted_and_handed_on),
        cmocka_unit_test(both_fall_back_on_what_is_no_module),
        cmocka_unit_test(both_splice_code_from_the_other_input),
        cmocka_unit_test(libfuzzer_chains_calls_in_place_within_its_limit),
        cmocka_unit_test(with_no_mutant_the_buffer_stays),
        cmocka_unit_test(the_plugin_obeys_its_variables_and_names_its_steps),
        cmocka_unit_test(trimming_offers_valid_smaller_modules_and_keeps_the_accepted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
