/* Whether a value may become another, with the module still defined, terminating and free of races.
 *
 * It follows the change forward through values, memory and calls, and reads only structure, so it
 * holds for any input. It looks at a bounded number of uses, and past that says no. To ask, start
 * with {module}, add every change, and call influence_is_harmless. */
#pragma once

#include "mutator/analysis/effects.h"
#include "mutator/analysis/ranges.h"

/* A value, or the memory behind a pointer, that changes. */
struct influenced {
    struct inst *inst;
    enum influence_way {
        INFLUENCE_VALUE,
        INFLUENCE_WRITTEN, /* back to the variables that the pointer may lead into */
        INFLUENCE_READ,    /* on to the loads through the pointer */
    } way;
    bool is_spoiled; /* it may become undefined or imprecise, even if the new value is not */
};

struct influence {
    struct module *module;
    block_list doomed;

    bool needs_sure;     /* the new value must be defined, and the same on every device */
    bool changes_output; /* it writes memory that is seen outside the shader */

    /* The rest is the analysis's own. */
    bool has_failed;
    uint32_t looks;
    inst_list starts;
    LIST(struct influenced) reached;
};

/* The step removes these blocks, so what they use does not count. */
void influence_doom(struct influence *influence, block_list blocks);
/* Once another analysis has numbered the blocks, it may wrongly say no, which is cautious. */
static inline bool influence_dooms(const struct influence *influence, const struct block *block)
{
    return block && block->number < influence->doomed.count &&
           influence->doomed.at[block->number] == block;
}

/* Its result may be anything of its type. */
void influence_add_value(struct influence *influence, struct inst *value);
/* The operand may be anything in use_range. */
void influence_add_use(struct influence *influence, const struct use *use);
/* It no longer runs. That leaves its result, if anything uses it, to influence_add_value. A barrier
 * or the end of an invocation is never harmless. */
void influence_add_removal(struct influence *influence, struct inst *inst);

bool influence_is_harmless(struct influence *influence);
bool influence_reaches(const struct influence *influence, const struct inst *value);
/* Call it before the edit. */
void influence_drop_facts(const struct influence *influence);
