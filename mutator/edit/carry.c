#include "mutator/edit/carry.h"

#include "mutator/analysis/cfg.h"
#include "mutator/edit/calls.h"
#include "mutator/ir/constants.h"
#include "mutator/ir/types.h"

struct carried {
    struct inst *set, *got;
    /* Where the value at the block's start comes from: a `set`, or the `got` of a join or of the
     * entry. NULL while that is not known. */
    struct inst **origin;
    uint32_t origin_block;
};

struct carrier carrier_open(block_list blocks, struct inst *type, bool in_variable)
{
    struct module *module = block_module(blocks.at[0]);
    for (uint32_t i = 0; i < blocks.count; i++)
        blocks.at[i]->number = i;
    return (struct carrier){blocks, type,
                            arena_zeroed(module->scratch, struct carried, blocks.count),
                            .in_variable = in_variable};
}

static struct inst *variable_of(struct carrier *carrier, struct builder *b)
{
    if (!carrier->variable)
        carrier->variable = build_local_variable(
            b, type_pointer(b->module, SpvStorageClassFunction, carrier->type));
    return carrier->variable;
}

void carrier_set(struct carrier *carrier, struct block *block, struct inst *value)
{
    carrier->at[block->number].set = value;
    if (!carrier->in_variable)
        return;
    struct builder b = builder_before(block->last);
    struct inst *variable = variable_of(carrier, &b);
    build_store(&b, variable, value);
}

/* Returns whether that changed. A block whose sources disagree is a join from then on. */
static bool find_origin(struct carrier *carrier, uint32_t index)
{
    struct carried *here = &carrier->at[index];
    struct carried found = {0};
    if (here->origin == &here->got)
        return false;
    foreach_use (use, carrier->blocks.at[index]->label) {
        struct carried *source = use_is_edge(use) ? &carrier->at[use->user->block->number] : NULL;
        struct inst **origin = !source ? NULL : source->set ? &source->set : source->origin;
        if (!origin || origin == found.origin)
            continue;
        if (found.origin) {
            found = (struct carried){.origin = &here->got, .origin_block = index};
            break;
        }
        found = (struct carried){.origin = origin, .origin_block = source->origin_block};
    }
    bool changed = here->origin != found.origin;
    here->origin = found.origin;
    here->origin_block = found.origin_block;
    return changed;
}

static struct inst *value_at_start(struct carrier *carrier, uint32_t index)
{
    const struct carried *here = &carrier->at[index];
    struct module *module = block_module(carrier->blocks.at[0]);
    if (here->origin && *here->origin)
        return *here->origin;
    if (!here->origin || !here->origin_block)
        return constant_null(module, carrier->type);

    struct block *join = carrier->blocks.at[here->origin_block];
    struct builder b = builder_after(join->label);
    struct inst *phi = *here->origin = build_args(&b, SpvOpPhi, carrier->type, NO_ARGS);
    block_list sources = block_predecessors(join);
    struct args entries = args_new(module, 2 * sources.count);
    for (uint32_t i = 0; i < sources.count; i++) {
        struct inst *set = carrier->at[sources.at[i]->number].set;
        args_add(&entries, ID(set ? set : value_at_start(carrier, sources.at[i]->number)));
        args_add(&entries, ID(sources.at[i]->label));
    }
    inst_rewrite(module, phi, SpvOpPhi, entries);
    return phi;
}

struct inst *carrier_get(struct carrier *carrier, struct block *block)
{
    struct carried *here = &carrier->at[block->number];
    if (carrier->in_variable) {
        if (!here->got) {
            struct builder b = builder_before(first_code_of(block));
            struct inst *variable = variable_of(carrier, &b);
            here->got = build_load(&b, variable);
        }
        return here->got;
    }
    carrier->at[0].origin = &carrier->at[0].got;
    while (!carrier->is_settled) {
        carrier->is_settled = true;
        for (uint32_t i = 1; i < carrier->blocks.count; i++)
            carrier->is_settled &= !find_origin(carrier, i);
    }
    return value_at_start(carrier, block->number);
}
