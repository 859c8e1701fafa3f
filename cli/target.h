/* "Does this module show a finding?", for every target. It is answered in this process, which the
 * target may take down: see probe.h. */
#pragma once

#include "harnesses/drivers/examination.h"
#include "harnesses/oracles/blame.h"

enum target_kind {
    TARGET_OPTIMIZER,
    TARGET_VALIDATOR,
    TARGET_DRIVERS,
    TARGET_COMMAND,
    TARGET_SCRIPT,
};

struct target {
    enum target_kind kind;
    const char *spirv_opt; /* NULL for the linked one */
    const char *command, *then, *script;
    const char *on, *driver; /* the drivers to ask, and the one whose finding counts, or NULL */
    bool presumes_valid;     /* a validator that refuses the module is wrong */
    struct trial_options options;
    const char *folder_for_evidence; /* a driver's finding leaves its images and logs there */
};

enum definedness {
    DEFINEDNESS_NOT_ASKED,
    DEFINEDNESS_NONE, /* it races, or has undefined behaviour */
    DEFINEDNESS_UNKNOWN,
    DEFINEDNESS_PROVED,
};

struct question {
    struct test_case test;
    struct passes passes;
    struct input_set set;
    uint32_t sets;          /* from that one */
    uint64_t fuel;          /* 0 for the target's */
    double seconds;         /* before it is a hang; 0 for the usual time */
    enum definedness least; /* a module that is less defined is not given to the target */
    bool derives;           /* drivers also get a variant and an optimized module */
};

struct sighting {
    struct verdict verdict;
    bool is_misuse;               /* the detail says why the target cannot be asked */
    enum definedness definedness; /* on this set, with this much fuel */
    struct input_set defined_set;
    uint64_t fuel_used;
    char driver[256];
    char log[6000];  /* of a crash */
    double hangs_at; /* while the linked tools run, when that becomes a hang; otherwise 0 */
};

/* `folder` is for the files of other programs. Returns what the target wrote, from malloc. */
struct words target_ask(const struct target *target, const struct question *question,
                        const char *folder, struct sighting *sighting);

/* Without `tell`. */
struct examination target_examination(const struct target *target, const struct question *question,
                                      struct panel *panel);
double question_seconds(const struct question *question);
