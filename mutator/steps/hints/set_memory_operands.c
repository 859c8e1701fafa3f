#include "mutator/steps/step.h"

static bool set_memory_operands(struct step_context *cx, struct inst *site)
{
    uint32_t mask_index = site->op == SpvOpLoad ? 1 : 2;
    bool is_private = type_is_private_pointer(operand(site, 0)->type);
    struct args args = args_of(cx->module, site, 1);
    if (args.count == mask_index)
        args_add(&args, LITERAL(SpvMemoryAccessMaskNone));
    args.at[mask_index].literal ^=
        is_private && one_in(cx, 2) ? SpvMemoryAccessVolatileMask : SpvMemoryAccessNontemporalMask;
    inst_rewrite(cx->module, site, site->op, args);
    return true;
}

const struct step step_set_memory_operands = {
    .summary = "Toggles Nontemporal, or on private memory Volatile, on a load or store.",
    .covers = "set_memory_operands_mask",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_is_access,
    .apply = set_memory_operands,
};
