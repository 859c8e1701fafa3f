/* Finds and declares the variables that a pipeline fills. */
#pragma once

#include "mutator/steps/storage/homes.h"

/* See "Inputs" in docs/formats.md. */
enum {
    LEAST_RUNTIME_LENGTH = 16
};

/* What memory holds that only the input sets have written: sure integers, and any floats. It is
 * for reading only, since no float can be written to meet it. */
static inline struct demand resource_contents(void)
{
    struct demand holds = any_value(true);
    holds.top = INT8_MAX;
    return holds;
}

/* One of the latest global variables that pass the test, or NULL. Changes nothing. */
struct inst *resource_pick(struct writer *w, inst_test *test);
/* Whether the module is sure to have no global variable that passes it. */
bool resource_is_absent(const struct module *module, inst_test *test);

/* Whether that many more descriptors fit, with room left for the reserved buffers. */
bool resource_may_add(struct writer *w, enum resource_kind kind, uint32_t count);
/* At a free binding, or at that of `twin` if it is not NULL. */
struct inst *resource_declare(struct writer *w, SpvStorageClass storage, struct inst *type,
                              const struct inst *twin);
