/* What an oracle concludes. */
#pragma once

#include "harnesses/trial.h"

struct verdict {
    const char *kind;   /* of the finding; NULL if there is none */
    bool is_conclusive; /* with no finding, whether results were compared */
    struct message detail;
    struct message symptom; /* the detail without what differs between cases of one fault */
    uint32_t writer;        /* of a wrong value; see struct difference */
    struct input_set set;   /* on which a value is wrong */
};

__attribute__((format(printf, 1, 2))) struct verdict inconclusive(const char *pattern, ...);
/* For a trial that is not defined. */
struct verdict trial_inconclusive(const struct trial *trial);
/* For the trial's last run. */
struct verdict verdict_on(const struct trial *trial, struct difference difference);
