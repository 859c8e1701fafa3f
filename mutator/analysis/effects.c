#include "mutator/analysis/effects.h"

#include "mutator/ir/accesses.h"
#include "mutator/ir/decorations.h"
#include "mutator/ir/known_buffer.h"
#include "mutator/ir/operations.h"
#include "mutator/ir/types.h"

struct inst *pointer_for_second_part(const struct inst *inst)
{
    bool splits = inst_is_glsl(inst) && inst->word_count == 4 &&
                  (inst->words[1] == GLSLstd450Modf || inst->words[1] == GLSLstd450Frexp);
    return splits ? operand(inst, 3) : NULL;
}

bool inst_is_atomic(const struct inst *inst)
{
    return inst->op >= SpvOpAtomicLoad && inst->op <= SpvOpAtomicXor;
}

bool inst_is_debug_info(const struct inst *inst)
{
    return inst->op == SpvOpExtInst &&
           (inst_string_starts(operand(inst, 0), "NonSemantic.Shader") ||
            inst_string_starts(operand(inst, 0), "OpenCL.DebugInfo"));
}

bool inst_is_derivative(const struct inst *inst)
{
    return inst->op >= SpvOpDPdx && inst->op <= SpvOpFwidthCoarse;
}

bool inst_only_reads(const struct inst *inst)
{
    return inst->op == SpvOpLoad || inst->op == SpvOpPhi || inst->op == SpvOpArrayLength ||
           inst->op == SpvOpImageTexelPointer || inst->op == SpvOpPtrAccessChain ||
           inst->op == SpvOpExpectKHR || inst_has_trait(inst, TRAIT_PURE) ||
           inst_is_derivative(inst) ||
           (inst->op >= SpvOpSampledImage && inst->op <= SpvOpImageQuerySamples &&
            inst->op != SpvOpImageWrite) ||
           (inst->op >= SpvOpSDot && inst->op <= SpvOpSUDotAccSat) ||
           (inst->op >= SpvOpGroupNonUniformElect && inst->op <= SpvOpGroupNonUniformQuadSwap);
}

bool variable_holds_results(const struct inst *variable)
{
    return variable->words[0] == SpvStorageClassOutput
               ? annotation_names(variable, GENERATED_PREFIX "results")
               : decoration_literal_of(variable, SpvDecorationBinding) == RESULTS_BINDING &&
                     decoration_literal_of(variable, SpvDecorationDescriptorSet) == KNOWN_SET;
}

bool pointer_leads_to_results(struct inst *pointer)
{
    const struct inst *variable = pointer_variable(pointer);
    return variable && variable_holds_results(variable);
}

bool pointer_is_read_only(struct inst *pointer)
{
    const struct inst *variable = pointer_variable(pointer);
    return variable && (variable->words[0] == SpvStorageClassPushConstant ||
                        (variable->words[0] == SpvStorageClassUniform &&
                         annotation_of_kind(type_pointee(variable->type), SpvDecorationBlock)));
}
