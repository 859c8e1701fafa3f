/* Cuts that put a simpler value in another's place. */
#include "cli/reduce/cuts.h"

#include "mutator/analysis/available.h"
#include "mutator/analysis/cfg.h"
#include "mutator/analysis/dominance.h"
#include "mutator/edit/remove.h"
#include "mutator/ir/accesses.h"
#include "mutator/ir/constants.h"

enum {
    MOST_FEEDERS = 48,
    MOST_LOOKS = 200,
};

struct inst *cut_constant(struct module *module, struct inst *type, bool is_one)
{
    if (type_is_made_of(type, SpvOpTypeFloat))
        return constant_float(module, type, is_one);
    if (type_is_integer_or_logical(type))
        return constant_splat(module, type, is_one);
    bool has_null = type_is_aggregate(type) || type->op == SpvOpTypeMatrix;
    return has_null && !is_one ? constant_null(module, type) : NULL;
}

static bool is_used_value(const struct inst *inst)
{
    return inst->block && inst->uses && op_has(inst->op, OP_HAS_TYPE) && inst->op != SpvOpFunction;
}

/* A parameter stays, for a step to remove with its arguments. */
static bool give_way(struct module *module, struct inst *site, struct inst *value)
{
    if (!value || value == site)
        return false;
    inst_replace_uses(site, value);
    if (site->op != SpvOpFunctionParameter)
        inst_remove(module, site);
    return true;
}

bool cut_to_constant(struct module *module, struct inst *site, uint32_t variant)
{
    if (!site->uses && !variant)
        return cut_unused(module, site, 0);
    if (!is_used_value(site))
        return false;
    if (variant < 2)
        return give_way(module, site, cut_constant(module, site->type, variant));
    /* A fault of signedness needs a high bit, and otherwise whatever made one would stay. */
    return type_is_made_of(site->type, SpvOpTypeInt) &&
           give_way(module, site, constant_splat(module, site->type, UINT64_MAX));
}

struct feeders {
    struct inst *at[MOST_FEEDERS];
    uint32_t count;
};

static void add_feeder(struct feeders *feeders, struct inst *value)
{
    for (uint32_t i = 0; i < feeders->count; i++)
        if (feeders->at[i] == value)
            return;
    if (value && feeders->count < MOST_FEEDERS && !inst_is_removed(value) &&
        op_has(value->op, OP_HAS_TYPE))
        feeders->at[feeders->count++] = value;
}

/* Itself, and then what it is made from, through memory too: the nearest first. */
static struct feeders feeders_of(struct inst *site)
{
    struct feeders feeders = {{site}, 1};
    for (uint32_t i = 0; i < feeders.count; i++) {
        const struct inst *value = feeders.at[i];
        if (value->op == SpvOpFunction)
            continue;
        foreach_operand (use, value)
            add_feeder(&feeders, use->value);
        for (const struct use *use = type_pointee(value->type) ? value->uses : NULL; use;
             use = use->next) {
            if (use->user->op == SpvOpStore || use->user->op == SpvOpCopyMemory)
                add_feeder(&feeders, operand(use->user, 1));
            else if (use->user->op == SpvOpAccessChain && type_is_private_pointer(value->type))
                add_feeder(&feeders, use->user);
        }
    }
    return feeders;
}

static bool is_available(const struct inst *value, const struct inst *site)
{
    return value->op != SpvOpFunction &&
           (!value->block ||
            (value->block == site->block
                 ? inst_precedes(value, site)
                 : !site->block->function->opaque && dominates(value->block, site->block)));
}

bool cut_to_feeder(struct module *module, struct inst *site, uint32_t variant)
{
    if (!is_used_value(site))
        return false;
    struct feeders feeders = feeders_of(site);
    for (uint32_t i = 1; i < feeders.count; i++)
        if (feeders.at[i]->type == site->type && is_available(feeders.at[i], site) && !variant--)
            return give_way(module, site, feeders.at[i]);
    return false;
}

bool cut_to_earlier(struct module *module, struct inst *site, uint32_t variant)
{
    if (!is_used_value(site) || site->block->function->opaque ||
        site->block == &site->block->function->signature)
        return false;
    struct inst *value = site;
    for (uint32_t i = 0; i < MOST_LOOKS && (value = previous_available(value)); i++) {
        if (value->op == SpvOpFunction)
            break;
        if (value->type == site->type && !variant--)
            return give_way(module, site, value);
    }
    return false;
}

static bool is_number(struct inst *type)
{
    return type_is_scalar(type) && type->op != SpvOpTypeBool;
}

/* Both are scalars. */
static void convert(struct module *module, struct inst *site, struct inst *value)
{
    struct inst *type = site->type;
    if (value->type->op == SpvOpTypeBool) {
        struct inst *one = cut_constant(module, type, true);
        inst_rewrite(module, site, SpvOpSelect,
                     ARGS(ID(value), ID(one), ID(cut_constant(module, type, false))));
    } else if (type_width(value->type) == type_width(type)) {
        inst_rewrite(module, site, SpvOpBitcast, ARGS(ID(value)));
    } else {
        bool is_float = value->type->op == SpvOpTypeFloat;
        SpvOp op = type->op == SpvOpTypeFloat ? is_float ? SpvOpFConvert : SpvOpConvertSToF
                   : is_float                 ? SpvOpConvertFToS
                                              : SpvOpSConvert;
        inst_rewrite(module, site, op, ARGS(ID(value)));
    }
}

/* Shortens the way from a wrong value of another type to where it is seen. */
bool cut_to_conversion(struct module *module, struct inst *site, uint32_t variant)
{
    if (!is_used_value(site) || !is_number(site->type) || inst_is_prologue(site) ||
        site->op == SpvOpFunctionParameter)
        return false;
    struct feeders feeders = feeders_of(site);
    for (uint32_t i = 1; i < feeders.count; i++) {
        struct inst *value = feeders.at[i];
        if (!value->block || !type_is_scalar(value->type) || value->type == site->type ||
            !is_available(value, site) || variant--)
            continue;
        convert(module, site, value);
        for (uint32_t k = 1; k < feeders.count; k++)
            if (inst_is_needless(feeders.at[k]))
                remove_with_operands(module, feeders.at[k]);
        return true;
    }
    return false;
}

/* One use of a value that has several. */
bool cut_operand(struct module *module, struct inst *site, uint32_t variant)
{
    uint32_t index = variant / 2;
    foreach_operand (use, site) {
        if (!site->block || !is_used_value(use->value) || type_pointee(use->value->type) || index--)
            continue;
        struct inst *constant =
            use->value->uses->next ? cut_constant(module, use->value->type, variant % 2) : NULL;
        if (constant)
            use_replace(use, constant);
        return constant;
    }
    return false;
}

/* An atomic becomes a plain load if its result is used, and else a plain store. */
bool cut_atomic(struct module *module, struct inst *site, uint32_t variant)
{
    if (!site->block || site->op < SpvOpAtomicLoad || site->op > SpvOpAtomicXor)
        return false;
    struct inst *pointer = operand(site, 0);
    if (site->uses) {
        inst_rewrite(module, site, SpvOpLoad, ARGS(ID(pointer)));
    } else if (site->word_count == 4) {
        struct builder b = builder_before(site);
        build_store(&b, pointer, operand(site, 3));
        inst_remove(module, site);
    }
    return site->op == SpvOpLoad || inst_is_removed(site);
}
