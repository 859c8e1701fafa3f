#include "mutator/steps/composites/coordinate.h"

bool site_takes_long_coordinate(const struct inst *inst)
{
    return (inst->op >= SpvOpImageSampleImplicitLod &&
            inst->op <= SpvOpImageSampleProjDrefExplicitLod) ||
           inst->op == SpvOpImageGather || inst->op == SpvOpImageDrefGather ||
           (inst->op >= SpvOpImageSparseSampleImplicitLod &&
            inst->op <= SpvOpImageSparseSampleDrefExplicitLod);
}

struct use *long_coordinate_of(struct inst *sample)
{
    struct use *use = &sample->operands[1];
    return module_is_shader(block_module(sample->block)) && !(sample->flags & INST_PINNED) &&
                   value_is_plain(use->value) && type_is_made_of(use->value->type, SpvOpTypeFloat)
               ? use
               : NULL;
}
