/* What the C tests share. Memory that these functions return lasts until the program ends. */
#pragma once

#include "harnesses/support/files.h"
#include "harnesses/test_case.h"
#include "harnesses/trial.h"
#include "mutator/mutator.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* cmocka needs the headers above, and so comes apart. */
#include <cmocka.h>

struct seed {
    const char *name;
    struct spvmut_bytes bytes;
    struct spvmut_settings settings;
};

/* The built seed modules. */
const struct seed *seeds(size_t *count);
struct spvmut_bytes seed_named(const char *name);

struct spvmut_bytes keep(struct spvmut_bytes bytes);
struct words words_of(struct spvmut_bytes bytes);
bool same_bytes(struct spvmut_bytes a, struct spvmut_bytes b);
struct spvmut_bytes big_endian(struct spvmut_bytes bytes);

/* A SPIR-V 1.3 compute module. `body` is main's code, after its first label. It has %void, %bool,
 * %uint, %true, %false, %0u, %1u, %2u, and %x, an unknown uint, and %c, an unknown bool. */
struct spvmut_bytes shader(const char *declarations, const char *body, const char *functions);
struct spvmut_bytes from_assembly(const char *text, uint32_t minor_version);

/* A mutator with the checker on. */
struct spvmut *mutator_with(struct spvmut_options options);
/* What a mutator last reported. */
extern struct message last_report;

/* Fails the test unless there is a mutant. */
struct spvmut_bytes mutant_of(struct spvmut *mutator, struct spvmut_bytes module, uint64_t seed);
void assert_valid(struct spvmut_bytes module, const char *env);
/* These return whether the interpreter could tell. */
bool assert_refines(struct spvmut_bytes original, struct spvmut_bytes mutant, uint32_t input_seed);
bool assert_stays_defined(struct spvmut_bytes original, struct spvmut_bytes mutant,
                          uint32_t input_seed);
void assert_reported(const char *part);
size_t count_of_op(struct spvmut_bytes module, SpvOp op);

/* A module with its facts, for tests of what is behind the public header. */
struct module *parsed(struct spvmut_bytes bytes);
