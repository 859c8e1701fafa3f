/* The verdicts on the validator, the disassembler and the assembler. See docs/validator.md. */
#pragma once

#include "harnesses/oracles/verdict.h"
#include "harnesses/test_case.h"

/* A verdict, with the module that it is about. The caller frees `test`. */
struct validator_case {
    struct verdict verdict;
    struct test_case test;
    const char *rule; /* the step that broke it, or NULL */
};

/* Whether a marker says that a step has broken it. If the marker still names that step, `rule` gets
 * the name, and otherwise "". */
bool validator_input_is_broken(struct words module, struct message *rule);

/* These take a module that the validator accepts in `settings.env`, and derive another with a seed
 * from its hash. They do not validate. The result is empty if there is none. */
struct validator_case derive_broken_twin(const struct test_case *input);
struct validator_case derive_valid_mutant(const struct test_case *input);
/* The same with a verdict. */
struct validator_case judge_broken_twin(const struct test_case *input);
struct validator_case judge_valid_mutant(const struct test_case *input);

/* For a module that the validator accepts. */
struct verdict judge_round_trip(struct words module);
/* For one that it accepts, though that step has broken it. */
struct verdict verdict_invalid_accepted(const char *rule);
