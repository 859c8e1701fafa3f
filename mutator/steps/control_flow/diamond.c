#include "mutator/steps/control_flow/diamond.h"

#include "mutator/edit/blocks.h"
#include "mutator/steps/control_flow/selection.h"

enum {
    MOST_PHIS = 16
};

static bool selects_any_type(const struct module *module)
{
    return module->version >= SPIRV_VERSION(1, 4);
}

/* What the phi takes from that side, or NULL. */
static struct inst *entry_of(const struct diamond *diamond, const struct inst *phi, uint32_t side)
{
    return phi_value_from(phi, diamond->arms[side] ? diamond->arms[side] : diamond->header);
}

static bool can_select_phis(struct diamond *diamond)
{
    uint32_t count = 0;
    foreach_phi (phi, diamond->merge) {
        if (++count > MOST_PHIS || !value_is_plain(phi) || phi->flags & INST_PINNED ||
            !entry_of(diamond, phi, 0) || !entry_of(diamond, phi, 1))
            return false;
        if (selects_any_type(block_module(phi->block)) || type_is_scalar(phi->type))
            continue;
        if (!type_is_vector(phi->type))
            return false;
        diamond->splats++;
    }
    return true;
}

static bool is_arm_of(const struct block *arm, const struct block *merge)
{
    if (arm->last->op != SpvOpBranch || operand(arm->last, 0) != merge->label || block_merge(arm) ||
        !block_is_plain_arm(arm))
        return false;
    foreach_use (use, arm->label)
        if (use->user->op == SpvOpPhi && use->user->block != merge)
            return false;
    return true;
}

bool diamond_find(struct block *header, struct diamond *diamond)
{
    const struct inst *branch = header->last;
    if (branch->op != SpvOpBranchConditional || !block_merge(header) || header->function->opaque ||
        operand(branch, 1) == operand(branch, 2) || operand(branch, 0)->type->op != SpvOpTypeBool)
        return false;
    *diamond = (struct diamond){header, merge_block_of(header), operand(branch, 0)};
    for (uint32_t side = 0; side < 2; side++) {
        struct block *arm = operand(branch, 1 + side)->block;
        if (arm != diamond->merge && !is_arm_of(arm, diamond->merge))
            return false;
        diamond->arms[side] = arm != diamond->merge ? arm : NULL;
    }
    uint32_t mentions = 0; /* two edges, and the merge instruction */
    foreach_use (use, diamond->merge->label)
        if (use->user->op != SpvOpPhi && ++mentions > 3)
            return false;
    return header != diamond->merge && can_select_phis(diamond);
}

static void select_instead(const struct diamond *diamond, struct inst *phi)
{
    struct builder b = builder_before(diamond->header->last);
    struct inst *condition = diamond->condition;
    if (!type_is_scalar(phi->type) && !selects_any_type(b.module)) {
        struct args lanes = args_new(b.module, type_lanes(phi->type));
        while (lanes.count < type_lanes(phi->type))
            args_add(&lanes, ID(condition));
        condition = build_args(&b, SpvOpCompositeConstruct,
                               type_vector(b.module, condition->type, lanes.count), lanes);
    }
    inst_rewrite(b.module, phi, SpvOpSelect,
                 ARGS(ID(condition), ID(entry_of(diamond, phi, 0)), ID(entry_of(diamond, phi, 1))));
}

void diamond_flatten(const struct diamond *diamond)
{
    struct block *header = diamond->header;
    struct module *module = block_module(header);
    foreach_phi (phi, diamond->merge)
        select_instead(diamond, phi);
    struct inst *merge = block_merge(header);
    for (uint32_t side = 0; side < 2; side++) {
        struct block *arm = diamond->arms[side];
        while (arm && arm->label->next != arm->last)
            inst_move_after(arm->label->next, merge->prev);
    }
    inst_remove(module, merge);
    inst_rewrite(module, header->last, SpvOpBranch, ARGS(ID(diamond->merge->label)));
    for (uint32_t side = 0; side < 2; side++)
        if (diamond->arms[side])
            remove_block(diamond->arms[side]);
    region_edited(header, diamond->merge);
}
