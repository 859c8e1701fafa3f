/* What the validator should say to each near-valid step, for test_rules and bench-rules. */
#pragma once

#include "harnesses/test_case.h"

/* Valid modules, each marked with its environment. All zero is empty. */
struct rule_pool {
    struct test_case *at;
    size_t count;
};

/* Adds the module and some of its mutants, if it is valid. */
void rule_pool_add(struct rule_pool *pool, struct spvmut_bytes module);
void rule_pool_free(struct rule_pool *pool);

struct rule_tally {
    size_t own, other; /* refused for the step's rule, and for another */
    size_t accepted, crashed;
    struct message other_message;
};

/* Applies the step up to `times` times, to one module of the pool after another. */
struct rule_tally rule_measure(const char *step, const struct rule_pool *pool, size_t times,
                               bool saves);
/* Whether it applied, and was refused for its own rule unless the validator is known to miss it.
 * A crash of the validator is a finding whatever the step did, so it counts neither way. */
bool rule_passes(const char *step, const struct rule_tally *tally);
