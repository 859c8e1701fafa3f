/* Relaxed atomics that do the job of a load or a store of a 32-bit integer. */
#pragma once

#include "mutator/steps/step.h"

struct atomic_access {
    SpvOp op;
    struct args args;
};

bool atomic_suits_type(const struct inst *type);

/* An atomic load, or an operation that writes back what it reads. */
struct atomic_access atomic_pick_read(struct step_context *cx, struct inst *pointer);
/* The operands of an atomic store or exchange. */
struct args atomic_write_args(struct module *module, struct inst *pointer, struct inst *value);
