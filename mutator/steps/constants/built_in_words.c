#include "mutator/steps/constants/opaque_words.h"

/* Those that always have a value, and whose use changes nothing about how the stage runs. */
static const struct readable {
    SpvExecutionModel model;
    SpvBuiltIn built_in;
} readables[] = {
    {SpvExecutionModelGLCompute, SpvBuiltInGlobalInvocationId},
    {SpvExecutionModelGLCompute, SpvBuiltInLocalInvocationId},
    {SpvExecutionModelGLCompute, SpvBuiltInLocalInvocationIndex},
    {SpvExecutionModelGLCompute, SpvBuiltInWorkgroupId},
    {SpvExecutionModelGLCompute, SpvBuiltInNumWorkgroups},
    {SpvExecutionModelVertex, SpvBuiltInVertexIndex},
    {SpvExecutionModelVertex, SpvBuiltInInstanceIndex},
    {SpvExecutionModelTessellationControl, SpvBuiltInInvocationId},
    {SpvExecutionModelGeometry, SpvBuiltInInvocationId},
    {SpvExecutionModelFragment, SpvBuiltInFragCoord},
};

static bool is_readable(const struct inst *variable, SpvExecutionModel model)
{
    struct inst *type = type_pointee(variable->type);
    if (variable->op != SpvOpVariable || variable->words[0] != SpvStorageClassInput || !type ||
        !(type_is_made_of(type, SpvOpTypeInt) || type_is_made_of(type, SpvOpTypeFloat)) ||
        type_width(type) != 32 || variable->flags & INST_PINNED)
        return false;
    for (uint32_t i = 0; i < COUNT_OF(readables); i++)
        if (readables[i].model == model &&
            is_decorated_as(variable, SpvDecorationBuiltIn, readables[i].built_in))
            return !is_decorated_as(variable, SpvDecorationRelaxedPrecision, 0) &&
                   !is_decorated_as(variable, SpvDecorationSample, 0);
    return false;
}

struct inst *pick_readable_built_in(struct step_context *cx)
{
    enum {
        MOST_LOOKS = 16
    };
    const struct inst *entry = module_only_entry_point(cx->module);
    if (!entry)
        return NULL;
    uint32_t first = pick_below(cx, entry->operand_count);
    for (uint32_t i = 0; i < entry->operand_count && i < MOST_LOOKS; i++) {
        struct inst *variable = operand(entry, (first + i) % entry->operand_count);
        if (variable && is_readable(variable, entry->words[0]))
            return variable;
    }
    return NULL;
}

struct inst *build_word_from_built_in(struct step_context *cx, struct builder *b,
                                      struct inst *built_in, uint32_t word)
{
    /* For every x, the bits of `mask` are clear in (x OP 1) * x, or with no OP in x * x. */
    static const struct {
        SpvOp op;
        uint32_t mask;
    } zeros[] = {{SpvOpIAdd, 1}, {SpvOpISub, 1}, {SpvOpBitwiseXor, 1}, {SpvOpNop, 2}};
    static const SpvOp joins[] = {SpvOpIAdd, SpvOpISub, SpvOpBitwiseOr, SpvOpBitwiseXor};

    struct module *module = cx->module;
    struct inst *type = type_uint32(module);
    struct inst *x = build_load(b, built_in);
    if (type_is_vector(x->type))
        x = build_extract(b, x, pick_below(cx, 2));
    if (x->type != type)
        x = build(b, SpvOpBitcast, type, ID(x));

    uint32_t choice = pick_below(cx, COUNT_OF(zeros));
    struct inst *factor = x;
    if (zeros[choice].op != SpvOpNop)
        factor = build(b, zeros[choice].op, type, ID(x), ID(constant_uint32(module, 1)));
    struct inst *product = build(b, SpvOpIMul, type, ID(factor), ID(x));
    struct inst *zero = build(b, SpvOpBitwiseAnd, type, ID(product),
                              ID(constant_uint32(module, zeros[choice].mask)));
    facts_record_equal(module, constant_uint32(module, 0), zero);
    if (!word)
        return zero;
    SpvOp join = pick_from(cx, joins);
    return build(b, join, type, ID(constant_uint32(module, word)), ID(zero));
}
