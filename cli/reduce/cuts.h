/* Bold edits. Unlike steps, they promise nothing: the reducer tests each result for validity and
 * definedness. They only keep the module in a shape that further cuts can work on. */
#pragma once

#include "mutator/ir/inst.h"

/* Returns false only if it has changed nothing. The variant picks among its ways. */
typedef bool cut_function(struct module *module, struct inst *site, uint32_t variant);

struct cut {
    cut_function *apply;
    uint32_t variants;
};

/* In the order of use. The last is empty. */
extern const struct cut cuts[];

/* cut_values.c */
cut_function cut_to_constant, cut_to_feeder, cut_to_earlier, cut_to_conversion, cut_operand,
    cut_atomic;
/* cut_flow.c */
cut_function cut_construct, cut_branch, cut_loop, cut_to_return, cut_edge;
/* cut_declarations.c */
cut_function cut_unused, cut_last_operand, cut_member, cut_literal, cut_hint, cut_twin,
    cut_specialization;

/* Zero or one of that type; NULL if it has no such constant. */
struct inst *cut_constant(struct module *module, struct inst *type, bool is_one);
bool cut_lowers_literals(const struct inst *inst);
bool cut_makes_plain(const struct inst *inst);
/* The control mask of a function or construct, or NULL. */
uint32_t *cut_hint_of(const struct inst *inst);
