/* A spare call is one that the outcome does not need, though a compiler cannot tell. */
#pragma once

#include "mutator/steps/donation/call_tree.h"

struct call_place {
    struct builder b;
    struct use *use; /* the scalar that will seem to depend on the result; NULL in a dead block */
};

/* What a call adds for each parameter. The rest is within the free amount. */
enum {
    ARGUMENT_WORDS = 20,
    ARGUMENT_IDS = 3
};

bool pick_live_call_place(struct step_context *cx, struct inst *site, struct call_place *place);
/* For a terminator. */
bool find_dead_call_place(struct inst *site, struct call_place *place);

/* Whether each parameter is plain, or points to a plain Function variable, and no fact says what
 * its value is. */
bool takes_any_arguments(struct function *callee);
void build_spare_call(struct step_context *cx, struct call_place place, struct function *callee);

/* A new Function variable that starts as `value`, a constant. */
struct inst *build_variable_holding(struct builder *b, struct inst *value);
