#include "mutator/analysis/irrelevance.h"

#include "mutator/analysis/available.h"
#include "mutator/analysis/facts.h"
#include "mutator/ir/decorations.h"
#include "mutator/ir/operations.h"

enum {
    MOST_USES = 24
};

static bool is_irrelevant(const struct use *use, uint32_t *visited);

/* A value with synonyms stays as it is even in a dead block: shrinking draws conclusions from them
 * about values outside it. */
static bool is_result_irrelevant(const struct inst *inst, uint32_t *visited)
{
    if (inst->synonyms || inst->flags & INST_PINNED)
        return false;
    foreach_use (use, inst)
        if (!is_irrelevant(use, visited))
            return false;
    return true;
}

/* Whether no operands give it an effect or undefined behaviour. */
static bool is_harmless(const struct inst *inst)
{
    switch (inst->op) {
    case SpvOpPhi:
    case SpvOpSelect:
    case SpvOpCopyObject:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
    case SpvOpVectorShuffle:
    case SpvOpConvertSToF:
    case SpvOpConvertUToF:
    case SpvOpBitcast:
        break;
    default:
        if (!inst_has_trait(inst, TRAIT_LANEWISE | TRAIT_CONTRACTIBLE))
            return false;
    }
    return type_is_plain(inst->type) && has_only_precision_decorations(inst);
}

/* A store that never runs matters only to the facts of other code that never runs. */
static bool are_reads_irrelevant(const struct inst *pointer, bool only_dead, uint32_t *visited)
{
    foreach_use (use, pointer) {
        const struct inst *user = use->user;
        if (++*visited > MOST_USES)
            return false;
        if (inst_is_access_chain(user)) {
            if (!are_reads_irrelevant(user, only_dead, visited))
                return false;
        } else if (user->op != SpvOpEntryPoint && (user->op != SpvOpStore || use_index(use)) &&
                   !(only_dead && user->block && !user->block->dead) &&
                   (user->op != SpvOpLoad || !is_result_irrelevant(user, visited))) {
            return false;
        }
    }
    return !(pointer->flags & INST_PINNED);
}

static bool is_stored_value_irrelevant(const struct inst *store, uint32_t *visited)
{
    const struct inst *variable = operand(store, 0);
    while (inst_is_access_chain(variable) && ++*visited <= MOST_USES)
        variable = operand(variable, 0);
    if (variable->op != SpvOpVariable || !type_is_private_pointer(variable->type) ||
        (!variable->block && variable->flags & INST_DECORATED))
        return store->block->dead;
    return are_reads_irrelevant(variable, store->block->dead, visited);
}

static bool is_argument_irrelevant(const struct use *use, uint32_t *visited)
{
    const struct inst *callee = operand(use->user, 0);
    if (callee->op != SpvOpFunction || !function_entry(callee->block->function))
        return false;
    const struct inst *parameter = callee;
    for (uint32_t i = use_index(use); parameter && i; i -= parameter->op == SpvOpFunctionParameter)
        if (!(parameter = inst_next_in_block(parameter)))
            return false;
    return use->user->block->dead ? !parameter->synonyms && is_result_irrelevant(use->user, visited)
                                  : is_result_irrelevant(parameter, visited);
}

static bool is_never_chosen(const struct use *use)
{
    bool truth;
    if (use->user->op == SpvOpPhi)
        return use_block(use)->dead && !use->user->block->dead;
    return use->user->op == SpvOpSelect && known_condition(operand(use->user, 0), &truth) &&
           use_index(use) == (truth ? 2 : 1);
}

static bool is_irrelevant(const struct use *use, uint32_t *visited)
{
    const struct inst *user = use->user;
    if (++*visited > MOST_USES || inst_is_access_chain(user) || !use_accepts_any_value(use) ||
        user->op == SpvOpVectorExtractDynamic || user->op == SpvOpVectorInsertDynamic)
        return false;
    if (is_never_chosen(use))
        return true;
    /* Even in dead code, a known branch is what makes a phi equal to its synonyms. */
    if (user->op == SpvOpBranchConditional && known_condition(use->value, &(bool){0}))
        return false;
    if (user->op == SpvOpStore)
        return is_stored_value_irrelevant(user, visited);
    if (user->op == SpvOpFunctionCall)
        return is_argument_irrelevant(use, visited);
    return (user->block->dead || is_harmless(user)) && is_result_irrelevant(user, visited);
}

bool use_is_irrelevant(const struct use *use)
{
    return is_irrelevant(use, &(uint32_t){0});
}

bool computation_is_irrelevant(const struct inst *inst)
{
    return (inst->block->dead || is_harmless(inst)) && is_result_irrelevant(inst, &(uint32_t){0});
}
