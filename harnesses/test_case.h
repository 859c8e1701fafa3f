/* An engine's input, as a module and the settings that it carries. */
#pragma once

#include "harnesses/entry.h"
#include "harnesses/targets/spirv_tools.h"
#include "mutator/include/spvmut.h"

struct test_case {
    struct words module; /* in the host's byte order */
    struct spvmut_settings settings;
    const char *passes; /* if set, in place of the settings' flags, which cannot be as long */
};

/* Any whole words are a case. Settings that cannot be read are the defaults. */
struct test_case test_case_read(const uint8_t *data, size_t size);
void test_case_free(struct test_case *test);

/* Validates the module, and fills in its environment if the settings name none. */
bool test_case_validate(struct test_case *test);
/* Likewise, with the validator's message. */
bool test_case_explain_validity(struct test_case *test, struct message *why);

/* For a valid original. Unless their markers name an environment, a mutant whose version a step
 * has raised belongs to a later one. */
bool validate_as_mutant(struct test_case *mutant, const struct test_case *original,
                        struct message *why);

bool words_are_equal(struct words a, struct words b);

/* The spirv-opt flags to run. */
const char *test_case_passes(const struct test_case *test);

/* Finds the shortest start of the spirv-opt flags with which `fails` holds, given that it holds
 * for all of them, and cuts the settings to it. So the last flag is the one to blame. */
void test_case_blame(struct test_case *test, bool (*fails)(const struct test_case *, void *),
                     void *context);

/* The last of the spirv-opt flags. */
const char *test_case_last_pass(const struct test_case *test);

/* A mutator for harnesses' own use, whose mutants are equivalent and fit the same pipeline. */
struct spvmut *harness_mutator(void);
