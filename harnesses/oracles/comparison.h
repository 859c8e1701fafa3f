/* Judges what several drivers made of one module on one set of inputs. It needs no driver. */
#pragma once

#include "harnesses/drivers/answer.h"
#include "harnesses/finding.h"
#include "harnesses/oracles/driver.h"

struct comparison {
    const struct test_case *test;
    const struct trial *trial;
    uint32_t count;
    const struct driver_identity *drivers;
    const struct answer *answers;
    /* If the module was derived from another: that one's, with the same drivers, and how. */
    const struct comparison *original;
    const char *derivation;
};

/* What a driver's results were found to differ from. */
enum reference {
    AGAINST_INTERPRETER,
    AGAINST_OTHERS, /* they are the majority */
    AGAINST_RIVAL,  /* with no majority, either may be wrong */
    AGAINST_ORIGINAL,
};

struct judgement {
    struct verdict verdict;
    enum reference against;
    uint32_t other; /* one of the others, or the rival */
};

struct judgement judge_answer(const struct comparison *comparison, uint32_t driver);

/* If so, only drivers of one subgroup size share a trial. */
bool subgroup_size_matters(const struct program *program);
/* Whether the trial's last run may be given to a driver. */
bool may_dispatch(const struct test_case *test, const struct trial *trial);
