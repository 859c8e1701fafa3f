/* Structured code that takes a walk, and so computes its hash. */
#pragma once

#include "mutator/steps/structure/layout.h"
#include "mutator/steps/structure/walk.h"

struct walk_code {
    struct layout layout;
    struct walk walk;
    struct growth growth;
};

/* Changes nothing. A graph whose last node is_last goes inline, and any other in a function. */
bool walk_code_plan(struct step_context *cx, const struct graph *graph, const struct inst *site,
                    struct walk_code *code);

struct walk_result {
    struct inst *hash;
    struct inst *is_expected; /* a boolean, true on any correct device */
};

/* Builds it before `site`. Invocations that differ in the low bits of `index`, a defined uint, take
 * different paths; it may be NULL. */
struct walk_result walk_code_build(struct step_context *cx, struct walk_code *code,
                                   struct inst *site, struct inst *index);
