/* Conditions that a switch can test: one integer against a few constants. */
#pragma once

#include "mutator/steps/step.h"

enum {
    MOST_TESTED_CASES = 4
};

struct case_test {
    struct inst *selector;
    uint32_t literals[MOST_TESTED_CASES], count;
    struct block *matched,
        *other; /* where the branch goes if the selector is one of them, or not */
};

/* A 32-bit integer, so that each case has a literal of one word. */
bool value_is_selector(const struct inst *value);

/* False unless the header is that of an `if` that would be as good as a switch. If its cases are
 * to join an outer switch, they may break to that one's merge block, `switch_end`. */
bool case_test_read(struct block *header, const struct block *switch_end, struct case_test *test);

void case_test_add_cases(const struct case_test *test, struct args *args);
