#include "harnesses/test_case.h"

#include "harnesses/support/files.h"
#include "mutator/ir/binary.h"

#include <stdio.h>
#include <stdlib.h>

struct spvmut *harness_mutator(void)
{
    static struct spvmut *mutator;
    if (!mutator)
        mutator = must(spvmut_create(&(struct spvmut_options){
            .level = "equivalent", .steps = "24", .skip = "settings", .profile = "original"}));
    return mutator;
}

struct test_case test_case_read(const uint8_t *data, size_t size)
{
    /* Exactly as many bytes as there are words, so that a sanitizer sees a read past them. */
    struct test_case test = {.module.count = size / sizeof(uint32_t)};
    size = test.module.count * sizeof(uint32_t);
    if (!size)
        return test;
    test.module.at = memcpy(must(malloc(size)), data, size);
    if (test.module.at[0] == __builtin_bswap32(SpvMagicNumber))
        words_swap_bytes(test.module.at, (uint32_t)test.module.count);
    if (spvmut_read_settings(harness_mutator(), data, size, &test.settings) != SPVMUT_OK)
        test.settings = (struct spvmut_settings){0};
    return test;
}

void test_case_free(struct test_case *test)
{
    free(test->module.at);
}

bool test_case_explain_validity(struct test_case *test, struct message *why)
{
    *why = (struct message){"it is too short for a module"};
    if (test->module.count < HEADER_WORDS)
        return false;
    if (*test->settings.env)
        return validate(test->module, test->settings.env, "", why);
    const char *env = env_lowest_accepting(test->module, why);
    snprintf(test->settings.env, sizeof test->settings.env, "%s", env ? env : "");
    return env != NULL;
}

bool test_case_validate(struct test_case *test)
{
    struct message why;
    return test_case_explain_validity(test, &why);
}

bool validate_as_mutant(struct test_case *mutant, const struct test_case *original,
                        struct message *why)
{
    const char *env = original->settings.env;
    bool is_raised =
        mutant->module.count >= HEADER_WORDS && mutant->module.at[1] > env_latest_version(env);
    if (is_raised && !*mutant->settings.env)
        env = strstr(env, "vulkan") ? env_lowest_vulkan(mutant->module) : "spv1.6";
    return validate(mutant->module, env, "", why);
}

bool words_are_equal(struct words a, struct words b)
{
    return a.count == b.count && !memcmp(a.at, b.at, a.count * sizeof *a.at);
}

const char *test_case_passes(const struct test_case *test)
{
    return test->passes ? test->passes : *test->settings.opt ? test->settings.opt : "-O";
}

void test_case_blame(struct test_case *test, bool (*fails)(const struct test_case *, void *),
                     void *context)
{
    for (char *end = test->settings.opt; (end = strchr(end, ',')); *end++ = ',') {
        *end = '\0';
        if (fails(test, context))
            return;
    }
}

const char *test_case_last_pass(const struct test_case *test)
{
    const char *comma = strrchr(test_case_passes(test), ',');
    return comma ? comma + 1 : test_case_passes(test);
}
