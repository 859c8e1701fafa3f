/* Which memory code reads and writes, for steps that change the order of a loop's work. */
#pragma once

#include "mutator/analysis/loops.h"

struct access {
    /* A local or private variable. All other memory may overlap, and is one place: NULL. */
    struct inst *place;
    bool reads, writes;
};

/* False if the instruction may do more than that, or the place is unknown. */
bool access_of(const struct inst *inst, struct access *access);
/* The same for an instruction that is known to have one. */
struct access known_access(const struct inst *inst);
/* Whether running the two lists in another order, or by turns, could change what either sees. */
bool accesses_conflict(inst_list first, inst_list second);

/* Adds a block's code, without label, merge instruction and branch. False if any has no access,
 * or the list gets long. */
bool list_block_code(const struct block *block, inst_list *code);

/* A loop whose blocks run one after the other, and do nothing but compute, load and store. */
struct straight_loop {
    struct loop loop;
    inst_list code;       /* in the order that it runs */
    uint32_t before_test; /* how much of it */
};

bool straight_loop_find(struct block *header, struct straight_loop *straight);

/* The count of the list if it is not there. */
uint32_t code_index(inst_list code, const struct inst *inst);
