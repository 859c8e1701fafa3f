#include "mutator/analysis/uniformity.h"
#include "mutator/steps/algebra/integers.h"
#include "mutator/steps/algebra/pattern.h"

enum {
    PATTERN_WORDS = 32,
    PATTERN_IDS = 4
};

struct needs {
    uint8_t uses[PATTERN_VARIABLES];
    bool always[PATTERN_VARIABLES]; /* it is used outside the choices of any OpSelect */
    bool glsl;
};

static void add_needs(const struct pattern *pattern, bool always, struct needs *needs)
{
    if (pattern->op == SpvOpNop && pattern->detail < PATTERN_VARIABLES) {
        needs->uses[pattern->detail]++;
        needs->always[pattern->detail] |= always;
    }
    needs->glsl |= pattern->op == SpvOpExtInst;
    for (uint32_t i = 0; i < PATTERN_OPERANDS && pattern->operands[i]; i++)
        add_needs(pattern->operands[i], always && (pattern->op != SpvOpSelect || !i), needs);
}

/* Whether any undefined variable makes the whole undefined. Not so in x & 0. */
static bool hides_nothing(const struct pattern *pattern)
{
    switch (pattern->op) {
    case SpvOpNop:
        return true;
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpBitwiseXor:
    case SpvOpLogicalEqual:
    case SpvOpLogicalNotEqual:
        return hides_nothing(pattern->operands[0]) && hides_nothing(pattern->operands[1]);
    default:
        return false;
    }
}

bool pattern_may_rewrite(struct step_context *cx, const struct block *site,
                         const struct pattern *from, const struct pattern *to,
                         const struct bindings *bindings)
{
    struct needs before = {0};
    struct needs after = {0};
    add_needs(from, true, &before);
    add_needs(to, true, &after);
    if (after.glsl && !module_is_shader(cx->module))
        return false;
    /* An undefined value may differ from use to use, and is harmless while it is not chosen. */
    for (uint32_t i = 0; i < PATTERN_VARIABLES; i++) {
        bool must_be_defined =
            (after.uses[i] > 1 && !hides_nothing(from)) || (after.always[i] && !before.always[i]);
        if (must_be_defined && bindings->variables[i] && !value_is_stable(bindings->variables[i]))
            return false;
    }
    return may_grow(cx, site, (struct growth){.words = PATTERN_WORDS, .ids = PATTERN_IDS});
}

static struct inst *build_leaf(struct step_context *cx, struct builder *b,
                               const struct pattern *leaf, struct bindings *bindings)
{
    struct inst *type = bindings->types[leaf->sort];
    if (leaf->detail < PATTERN_VARIABLES) {
        struct inst **variable = &bindings->variables[leaf->detail];
        if (!*variable)
            *variable = pick_synonym(cx, b, pick_constant(cx, type));
        if (leaf->sort == SORT_INT)
            *variable = build_integer_as(b, type, *variable);
        return *variable;
    }
    uint32_t width = leaf->sort == SORT_BOOL ? 1 : type_width(type);
    if (!bindings->has_k && leaf->detail >= LEAF_K) {
        bindings->k = pick_below(cx, width);
        bindings->has_k = true;
    }
    uint64_t bits = pattern_constant(leaf->detail, width, bindings->k);
    return pick_synonym(cx, b, constant_splat(cx->module, type, bits));
}

struct inst *pattern_build(struct step_context *cx, struct builder *b,
                           const struct pattern *pattern, struct bindings *bindings)
{
    struct module *module = cx->module;
    if (pattern->sort == SORT_BOOL && !bindings->types[SORT_BOOL])
        bindings->types[SORT_BOOL] = type_vector(module, type_bool(module), bindings->lanes);
    if (pattern->op == SpvOpNop)
        return build_leaf(cx, b, pattern, bindings);

    struct inst *type = bindings->types[pattern->sort];
    bool is_unsigned = pattern->op == SpvOpUDiv || pattern->op == SpvOpUMod;
    struct inst *own = is_unsigned ? unsigned_type_like(module, type, type_width(type)) : type;
    struct args args = args_new(module, 2 + PATTERN_OPERANDS);
    if (pattern->op == SpvOpExtInst) {
        args_add(&args, ID(import_set(module, GLSL_SET_NAME)));
        args_add(&args, LITERAL(pattern->detail));
    }
    for (uint32_t i = 0; i < PATTERN_OPERANDS && pattern->operands[i]; i++) {
        struct inst *value = pattern_build(cx, b, pattern->operands[i], bindings);
        args_add(&args, ID(is_unsigned ? build_integer_as(b, own, value) : value));
    }
    return build_integer_as(b, type, build_args(b, pattern->op, own, args));
}
