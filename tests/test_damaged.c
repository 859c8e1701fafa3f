/* Corpora hold modules that byte mutations have damaged. Whatever the parser lets in, neither a
 * step nor the interpreter may crash on it or loop for ever. ROUNDS=N in the environment runs this
 * for longer, and FIRST=N from another round. */
#include "mutator/ir/marker.h"
#include "tests/support.h"

/* Mostly damage that gets past the parser: another id, opcode or small number in one place. */
static void damage(struct random *random, struct words module)
{
    uint32_t at = HEADER_WORDS + random_below(random, (uint32_t)module.count - HEADER_WORDS);
    uint32_t *word = &module.at[at];
    uint32_t other = module.at[random_below(random, (uint32_t)module.count)];
    bool is_opcode = *word >> SpvWordCountShift && *word >> 24 == 0;
    uint32_t choice = random_below(random, 8);
    if (is_opcode)
        *word = (*word & ~SpvOpCodeMask) |
                (choice < 5 ? other & SpvOpCodeMask : random_below(random, 420));
    else if (choice < 6)
        *word =
            choice < 3 ? random_below(random, module.at[3]) : *word + random_below(random, 9) - 4;
    else
        *word = choice == 6 ? other : (uint32_t)random_bits(random);
}

static void steps_and_the_interpreter_survive_damaged_modules(void **state)
{
    const char *setting = getenv("ROUNDS");
    uint64_t rounds = setting ? strtoull(setting, NULL, 10) : 8000;
    setting = getenv("FIRST");
    uint64_t first = setting ? strtoull(setting, NULL, 10) : 0;
    struct spvmut *grower = mutator_with((struct spvmut_options){.steps = "30"});
    struct spvmut *mutator =
        mutator_with((struct spvmut_options){.steps = "40", .budget = "bytes=9000"});
    struct spvmut *breaker =
        mutator_with((struct spvmut_options){.level = "near-valid", .steps = "1"});
    grower->check = mutator->check = breaker->check = false;
    size_t count;
    const struct seed *all = seeds(&count);
    uint64_t mutated = 0;
    uint64_t interpreted = 0;
    struct trial trial = {0};
    for (uint64_t round = first; round < first + rounds; round++) {
        struct random random = {round};
        struct spvmut_bytes module = all[round % count].bytes;
        assert_int_equal(spvmut_mutate(grower, module.data, module.size, SIZE_MAX, round, &module),
                         SPVMUT_OK);
        struct words words = words_of(module);
        for (uint32_t times = 1 + random_below(&random, 4); times; times--)
            damage(&random, words);

        /* A seal proves nothing: anyone can make one. */
        struct binary binary = {words.at, (uint32_t)words.count};
        const char *marker = marker_in_binary(binary, FACTS_MARKER);
        if (marker && strlen(marker) >= strlen(FACTS_MARKER) + 16)
            facts_seal(binary);
        trial_start(&trial, words,
                    (struct trial_options){.fuel = 30000, .on_device = round % 5 < 2});
        if (trial_run(&trial, (struct input_set){0, (uint32_t)round % INPUT_SETS})) {
            interpreted++;
            compare_with_buffers(&trial.outcome, trial.launch.buffers.at);
        }
        describe_ending(&trial.program, trial.outcome.ending);

        struct spvmut_bytes mutant;
        spvmut_mutate(breaker, module.data, module.size, SIZE_MAX, round, &mutant);
        spvmut_set_donor(mutator, module.data, round % 2 ? module.size : 0);
        if (round % 4 == 3)
            module = all[round / 4 % count].bytes;
        mutated +=
            spvmut_mutate(mutator, module.data, module.size, SIZE_MAX, round, &mutant) == SPVMUT_OK;
    }
    assert_true(mutated > rounds / 4);
    assert_true(interpreted > rounds / 20);
    trial_release(&trial);
}

/* Types with no size, a constant that holds itself, and a use before its definition. */
static void steps_survive_what_no_valid_module_has(void **state)
{
    struct spvmut_bytes module = from_assembly(
        "OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
        "OpEntryPoint GLCompute %main \"main\"\nOpExecutionMode %main LocalSize 1 1 1\n"
        "OpDecorate %pair RelaxedPrecision\nOpDecorate %four RelaxedPrecision\n"
        "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n"
        "%pair = OpTypeVector %uint 2\n%four = OpTypeVector %uint 4\n%three = OpTypeVector %uint "
        "3\n"
        "%own = OpConstantComposite %three %own %own %own\n%local = OpTypePointer Function %uint\n"
        "%main = OpFunction %void None %fn\n%entry = OpLabel\n%v = OpVariable %local Function\n"
        "%early = OpLoad %uint %late\n%q = OpUDiv %three %own %own\n%sum = OpIAdd %uint %early "
        "%early\n"
        "%late = OpAccessChain %local %v\nOpReturn\nOpFunctionEnd",
        3);
    const char *const families[] = {"add-aliases,copy-aggregate", "edits", "remove-tail"};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        struct spvmut *mutator =
            mutator_with((struct spvmut_options){.only = families[i], .steps = "2"});
        mutator->check = false;
        uint32_t mutated = 0;
        struct spvmut_bytes mutant;
        for (uint32_t seed = 0; seed < 200; seed++)
            mutated += spvmut_mutate(mutator, module.data, module.size, SIZE_MAX, seed, &mutant) ==
                       SPVMUT_OK;
        assert_true(mutated > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_survive_what_no_valid_module_has),
        cmocka_unit_test(steps_and_the_interpreter_survive_damaged_modules)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
