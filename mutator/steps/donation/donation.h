/* Copies a donor's function, and its callees, into the module. The copies use nothing outside
 * themselves, so they suit any stage.
 *
 * One rule decides what is copied: a value has a counterpart if its type has one. An instruction
 * that the module cannot have is left out, and its result gets a stand-in: an operand, a constant,
 * or for a pointer a new variable. Global variables get such a stand-in in each function. */
#pragma once

#include "mutator/steps/donation/call_tree.h"
#include "mutator/steps/donation/import.h"

struct donation {
    struct step_context *cx;
    bool is_live; /* the copies are livesafe; otherwise all their blocks are dead */
    struct function *root;
    struct call_tree tree;
    struct growth growth;
    struct inst *output; /* memory that the root writes; its copy returns that instead of nothing */
};

/* Fills in all that follows `root`, and leaves the module as it is. */
bool donation_survey(struct donation *donation);
/* Adds the copies after the cursor's function, and returns the root's. */
struct function *donation_copy(const struct donation *donation, struct builder at);

bool has_counterpart(const struct donation *donation, const struct inst *value);
/* Whether an instruction that is no call, phi or control flow is copied. */
bool is_donatable(const struct donation *donation, const struct inst *inst);
