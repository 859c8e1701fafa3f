#include "mutator/steps/storage/images.h"

#include "mutator/analysis/constructs.h"

#define IMAGE_NAME GENERATED_PREFIX "image"

enum {
    MOST_LOOKS = 512
};

struct inst *image_type_in(const struct inst *variable)
{
    struct inst *type = type_pointee(variable->type);
    type = type->op == SpvOpTypeSampledImage ? operand(type, 0) : type;
    return type->op == SpvOpTypeImage && type_is_scalar(operand(type, 0)) &&
                   annotation_names(variable, IMAGE_NAME)
               ? type
               : NULL;
}

bool image_is_own_sampler(const struct inst *variable)
{
    return type_pointee(variable->type)->op == SpvOpTypeSampler &&
           annotation_names(variable, IMAGE_NAME);
}

struct inst *image_declare(struct writer *w, struct inst *type)
{
    struct inst *variable = resource_declare(w, SpvStorageClassUniformConstant, type, NULL);
    inst_add_global(w->module, SpvOpName,
                    args_then_string(w->module, ARGS(ID(variable)), IMAGE_NAME));
    return variable;
}

struct inst *image_load(struct writer *w, struct inst *variable)
{
    interfaces_add(w->module, variable);
    return build_load(&w->b, variable);
}

struct inst *image_pick_type(struct writer *w, enum scalar_kind kind, SpvImageFormat format,
                             bool may_be_linear)
{
    static const struct shape {
        SpvDim dim;
        bool is_arrayed;
        uint32_t capabilities[2]; /* when it is sampled, and when it is not */
    } shapes[] = {
        {SpvDim2D}, {SpvDim2D},   {SpvDim2D, true},
        {SpvDim3D}, {SpvDimCube}, {SpvDim1D, false, {SpvCapabilitySampled1D, SpvCapabilityImage1D}},
    };
    bool is_storage = format != SpvImageFormatUnknown;
    struct shape shape = pick_from(w->cx, shapes);
    struct requirement needed = {shape.capabilities[is_storage]};
    if ((shape.dim == SpvDimCube && is_storage) ||
        (shape.dim == SpvDim1D && !(may_be_linear && may_require(w->cx, needed))))
        shape = shapes[0];
    else
        require(w->module, needed);
    return intern(w->module, SpvOpTypeImage, NULL,
                  ARGS(ID(type_of_kind(w, kind)), LITERAL(shape.dim), LITERAL(0),
                       LITERAL(shape.is_arrayed), LITERAL(0), LITERAL(1 + is_storage),
                       LITERAL(format)));
}

uint32_t image_axes(const struct inst *type)
{
    uint32_t dim = type->words[IMAGE_WORD_DIM];
    return dim == SpvDim1D ? 1 : dim == SpvDim2D ? 2 : 3;
}

void image_observe_size(struct writer *w, struct inst *image)
{
    const struct requirement query = {SpvCapabilityImageQuery};
    if (!may_require(w->cx, query))
        return;
    require(w->module, query);
    const uint32_t *words = image->type->words;
    uint32_t axes = words[IMAGE_WORD_DIM] == SpvDimCube ? 2 : image_axes(image->type);
    struct inst *type = type_of_shape(w, KIND_S32, axes + (words[IMAGE_WORD_ARRAYED] != 0), 1);
    struct inst *level = constant_uint32(w->module, 0);
    observe(w, words[IMAGE_WORD_SAMPLED] == 1
                   ? build(&w->b, SpvOpImageQuerySizeLod, type, ID(image), ID(level))
                   : build(&w->b, SpvOpImageQuerySize, type, ID(image)));
}

bool image_may_take_derivatives(struct writer *w)
{
    const struct function *function = w->site->block->function;
    if (w->entry->words[0] != SpvExecutionModelFragment || !storage_is_at_site(w) ||
        function_definition(function) != operand(w->entry, 1) || function->opaque ||
        nest_of(w->site->block)->depth || block_is_loop_header(w->site->block))
        return false;
    /* Some may have left by an earlier exit, here or in a callee. */
    bool is_first = w->site->block == function_entry(function);
    const struct inst *end = is_first ? w->site : function->end;
    uint32_t looked = 0;
    uint32_t returns = 0;
    for (const struct inst *inst = function_definition(function); inst != end; inst = inst->next) {
        returns += inst->op == SpvOpReturn;
        if (++looked > MOST_LOOKS || returns > 1 || inst->op == SpvOpKill ||
            inst->op == SpvOpTerminateInvocation || inst->op == SpvOpFunctionCall)
            return false;
    }
    return true;
}
