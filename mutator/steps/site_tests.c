#include "mutator/steps/step.h"

bool site_has_free_operands(const struct inst *inst)
{
    return operation_of(inst)->free_operands != 0;
}

bool site_is_phi(const struct inst *inst)
{
    return inst->op == SpvOpPhi;
}

bool site_is_branch(const struct inst *inst)
{
    return inst->op == SpvOpBranch;
}

bool site_is_conditional(const struct inst *inst)
{
    return inst->op == SpvOpBranchConditional;
}

bool site_is_selection_merge(const struct inst *inst)
{
    return inst->op == SpvOpSelectionMerge;
}

bool site_is_function(const struct inst *inst)
{
    return inst->op == SpvOpFunction;
}

bool site_is_call(const struct inst *inst)
{
    return inst->op == SpvOpFunctionCall;
}

bool site_is_store(const struct inst *inst)
{
    return inst->op == SpvOpStore;
}

bool site_is_lanewise(const struct inst *inst)
{
    return inst_has_trait(inst, TRAIT_LANEWISE);
}

bool site_is_pure(const struct inst *inst)
{
    return inst_has_trait(inst, TRAIT_PURE);
}

bool site_is_loop_merge(const struct inst *inst)
{
    return inst->op == SpvOpLoopMerge;
}

bool site_ends_block(const struct inst *inst)
{
    return op_has(inst->op, OP_ENDS_BLOCK);
}

bool site_is_variable(const struct inst *inst)
{
    return inst->op == SpvOpVariable;
}

bool site_is_access(const struct inst *inst)
{
    return inst->op == SpvOpLoad || inst->op == SpvOpStore;
}

bool site_is_access_chain(const struct inst *inst)
{
    return inst_is_access_chain(inst);
}

bool site_is_memory_write(const struct inst *inst)
{
    return inst_is_memory_write(inst);
}

bool site_is_name(const struct inst *inst)
{
    return inst->op == SpvOpName || inst->op == SpvOpMemberName;
}

bool site_is_plain_decoration(const struct inst *inst)
{
    return inst->op == SpvOpDecorate;
}
