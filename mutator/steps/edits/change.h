/* Puts another value in the place of an operand or a result, where that does no harm. */
#pragma once

#include "mutator/analysis/influence.h"
#include "mutator/steps/writing/expressions.h"

struct change {
    struct influence influence;
    struct writer w;      /* where the new value goes */
    struct demand demand; /* what it must be */
    struct use *use;      /* NULL if all uses of `old` change */
    struct inst *old;
};

/* These change nothing. `use` may be NULL. */
bool change_open_use(struct change *change, struct step_context *cx, struct use *use);
bool change_open_result(struct change *change, struct step_context *cx, struct inst *site);
/* For an edit in place, which needs no writer. */
bool result_may_change(struct step_context *cx, struct inst *site, struct influence *influence);

/* What is known of an available value, even after the change. */
struct demand change_knows(const struct change *change, struct inst *value);
/* Writes an operation of the old value's type on as many of these as fit it. */
struct inst *change_write_operation(struct change *change, struct args operands);

/* Adds the guard that the value needs, if any, and puts it in place. Returns true. */
bool change_finish(struct change *change, struct inst *value, struct demand known);

/* Whether it is a scalar, vector or matrix that the writer computes with. */
bool change_computes_with(const struct change *change, struct inst *type);
bool site_has_rule(const struct inst *inst);
