/* How much the interpreter knows of the scalars that a module writes. */
#pragma once

#include "harnesses/trial.h"

enum grade {
    GRADE_EXACT,
    GRADE_TIGHT, /* within 1% of the value, or of 1 if that is larger */
    GRADE_LOOSE,
    GRADE_UNKNOWN,
    GRADE_UNDEFINED,
    GRADES
};

struct tally {
    const struct trial *trial;
    size_t counts[GRADES];
    struct problem miss;
};

/* For a trial whose last run was defined. */
struct tally count_written(const struct trial *trial);
void print_grades(const size_t counts[GRADES]);
