/* What `run` and `check` share: a valid module, and the options that say how to run it. */
#pragma once

#include "cli/input.h"
#include "harnesses/drivers/panel.h"
#include "harnesses/test_case.h"
#include "harnesses/trial.h"

extern struct poptOption subject_options[];

#define SUBJECT_OPTIONS                                                                            \
    {                                                                                              \
        NULL, 0, POPT_ARG_INCLUDE_TABLE, subject_options, 0, "Inputs:", NULL                       \
    }

struct subject {
    struct test_case test;
    struct trial_options options;
    struct input_set set; /* the one asked for, or else 0 */
    bool has_set;
};

/* Takes over the bytes. Refuses an invalid module, and options that do not fit it. */
struct subject read_subject(const char *path, struct input bytes);
/* Takes over a case as it is, valid or not. */
struct subject subject_of(const char *path, struct test_case test);
void subject_free(struct subject *subject);
/* Leaves the trial on the set asked for, or else on the first that is defined. */
bool subject_run(const struct subject *subject, struct trial *trial, const struct panel *device);

/* These two are for a script too. */
uint64_t subject_fuel(uint64_t otherwise);
uint32_t subject_subgroup_size(const struct panel *device);

/* For a corpus, which takes --target-env (or NULL) and none of the others. */
const char *subject_env(void);
bool subject_has_input_options(void);

/* Refuses it unless it is valid, and fills in its environment. */
void require_valid(const char *name, struct test_case *test);
