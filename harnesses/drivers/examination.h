/* Gives one module to a panel of drivers, and applies every oracle. See docs/drivers.md. */
#pragma once

#include "harnesses/drivers/panel.h"
#include "harnesses/oracles/driver_finding.h"

/* With this set to a folder, fuzz-vulkan keeps there what did not happen again. */
#define UNCONFIRMED_VARIABLE "SPVMUT_UNCONFIRMED"

enum derivation {
    DERIVE_VARIANT,
    DERIVE_OPTIMIZED,
    DERIVATIONS
};

struct examination {
    struct panel *panel;
    const struct test_case *test; /* valid */
    struct trial_options options;
    struct input_set first;
    uint32_t sets;        /* each of this many, from the first; or 0 for one that is defined */
    uint32_t derivations; /* a bit for each that is tried; a promised module always has a variant */
    const char *known;    /* a folder of findings, which need not be confirmed or told; or NULL */
    const char *unconfirmed; /* a folder for what does not happen again alone; or NULL */

    /* For each answer of each driver, until one is a finding; `finding` is NULL for the others. */
    void (*tell)(void *context, const struct comparison *comparison, uint32_t driver,
                 const struct verdict *verdict, const struct finding *finding);
    void *context;
};

/* Returns the drivers that went wrong, known or not. */
driver_set examine(const struct examination *examination);

/* One set, with the fuel that a hunt can afford, and no derived module. */
struct examination examination_for_fuzzing(struct panel *panel, const struct test_case *test);
