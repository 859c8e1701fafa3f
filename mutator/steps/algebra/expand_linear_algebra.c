/* Each application goes one level down: from matrices to columns, or from vectors to scalars. */
#include "mutator/steps/algebra/inexact.h"

enum {
    TRANSPOSE_WORDS = 24
};

enum rank {
    SCALAR,
    VECTOR,
    MATRIX,
    OTHER
};

/* Part i is `part` applied to the operands, or to member i of those that are split. */
static const struct expansion {
    SpvOp op, part;
    enum rank result, operands[2];
    bool splits[2];
    bool sums; /* the result is the sum of the parts, and not their composite */
} expansions[] = {
    {SpvOpVectorTimesScalar, SpvOpFMul, VECTOR, {VECTOR, SCALAR}, {true, false}},
    {SpvOpMatrixTimesScalar, SpvOpVectorTimesScalar, MATRIX, {MATRIX, SCALAR}, {true, false}},
    {SpvOpVectorTimesMatrix, SpvOpDot, VECTOR, {VECTOR, MATRIX}, {false, true}},
    {SpvOpMatrixTimesVector, SpvOpVectorTimesScalar, VECTOR, {MATRIX, VECTOR}, {true, true}, true},
    {SpvOpMatrixTimesMatrix, SpvOpMatrixTimesVector, MATRIX, {MATRIX, MATRIX}, {false, true}},
    {SpvOpOuterProduct, SpvOpVectorTimesScalar, MATRIX, {VECTOR, VECTOR}, {false, true}},
    {SpvOpDot, SpvOpFMul, SCALAR, {VECTOR, VECTOR}, {true, true}, true},
};

static enum rank rank_of(struct inst *type)
{
    if (type_is_made_of(type, SpvOpTypeFloat))
        return type_is_vector(type) ? VECTOR : SCALAR;
    return type->op == SpvOpTypeMatrix && type_member_count(type) <= 4 &&
                   type_is_vector(operand(type, 0))
               ? MATRIX
               : OTHER;
}

static const struct expansion *expansion_of(const struct inst *inst)
{
    for (uint32_t i = 0; i < COUNT_OF(expansions); i++)
        if (expansions[i].op == inst->op)
            return &expansions[i];
    return NULL;
}

static bool is_linear_algebra(const struct inst *inst)
{
    return inst->op == SpvOpTranspose || expansion_of(inst);
}

static struct inst *build_expansion(struct builder *b, const struct inst *site,
                                    const struct expansion *expansion)
{
    uint32_t count = type_member_count(operand(site, expansion->splits[1])->type);
    struct inst *type = expansion->sums ? site->type : type_member(site->type, 0);
    struct args parts = args_new(b->module, count);
    for (uint32_t i = 0; i < count; i++) {
        struct args args = args_of(b->module, site, 0);
        for (uint32_t side = 0; side < 2; side++)
            if (expansion->splits[side])
                args.at[side] = ID(build_extract(b, operand(site, side), i));
        args_add(&parts, ID(build_args(b, expansion->part, type, args)));
    }
    if (!expansion->sums)
        return build_args(b, SpvOpCompositeConstruct, site->type, parts);
    struct inst *sum = parts.at[0].value;
    for (uint32_t i = 1; i < count; i++)
        sum = build(b, SpvOpFAdd, type, ID(sum), parts.at[i]);
    return sum;
}

static struct inst *build_transpose(struct builder *b, struct inst *type, struct inst *matrix)
{
    struct inst *column = type_member(type, 0);
    struct args columns = args_new(b->module, type_member_count(type));
    for (uint32_t i = 0; i < type_member_count(type); i++) {
        struct args lanes = args_new(b->module, type_lanes(column));
        for (uint32_t j = 0; j < type_lanes(column); j++)
            args_add(&lanes, ID(build(b, SpvOpCompositeExtract, type_scalar(column), ID(matrix),
                                      LITERAL(j), LITERAL(i))));
        args_add(&columns, ID(build_args(b, SpvOpCompositeConstruct, column, lanes)));
    }
    return build_args(b, SpvOpCompositeConstruct, type, columns);
}

static bool expand_linear_algebra(struct step_context *cx, struct inst *site)
{
    if (!can_recompute(site))
        return false;
    struct builder b = builder_after(site);
    const struct expansion *expansion = expansion_of(site);
    if (!expansion) {
        /* A transposition computes nothing, so this is a synonym. */
        return rank_of(site->type) == MATRIX &&
               may_grow(cx, site->block, (struct growth){.words = TRANSPOSE_WORDS}) &&
               route_all_uses(cx, site, build_transpose(&b, site->type, operand(site, 0)));
    }
    if (site->word_count != 2 || !inexact_may_replace(cx, site) ||
        rank_of(site->type) != expansion->result ||
        rank_of(operand(site, 0)->type) != expansion->operands[0] ||
        rank_of(operand(site, 1)->type) != expansion->operands[1])
        return false;
    return inexact_replace(cx, site, build_expansion(&b, site, expansion));
}

const struct step step_expand_linear_algebra = {
    .summary = "Computes a product or transposition of matrices or vectors by columns or lanes.",
    .covers = "replace_linear_algebra_instruction",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = is_linear_algebra,
    .apply = expand_linear_algebra,
};
