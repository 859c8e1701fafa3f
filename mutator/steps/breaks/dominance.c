/* Uses a value, or places a block, where its definition or dominator has not come first. */
#include "mutator/steps/breaks/rule.h"

static bool use_before_definition(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, NULL);
    if (!use)
        return false;
    struct builder b = builder_after(site);
    use_replace(use, build(&b, SpvOpCopyObject, use->value->type, ID(use->value)));
    return true;
}
RULE_AT(use_before_definition, SCOPE_BODY, "Defines a value just after its use (2.16.1).",
        site_is_pure);

static bool use_of_itself(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, NULL);
    if (!use || use->value->type != site->type)
        return false;
    use_replace(use, site);
    return true;
}
RULE_AT(use_of_itself, SCOPE_BODY, "Makes a result its own operand, outside a phi (2.16.1).",
        site_is_pure);

static bool define_in(struct step_context *cx, struct block *block, struct use *use)
{
    struct builder b = builder_before(block->last);
    use_replace(use, rule_build_filler(cx, &b, use->value->type));
    return true;
}

static bool definition_aside(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, NULL);
    if (!use || site->op == SpvOpPhi)
        return false;
    struct block *aside = NULL;
    uint32_t count = 0;
    foreach_block (block, site->block->function) {
        if (block == site->block)
            break;
        if (block_is_reachable(block) && !dominates(block, site->block) && one_in(cx, ++count))
            aside = block;
    }
    return aside && define_in(cx, aside, use);
}
RULE_AT(definition_aside, SCOPE_BODY,
        "Uses a value from an earlier block that does not dominate the use (2.16.1).",
        site_has_free_operands);

static bool phi_definition_aside(struct step_context *cx, struct inst *site)
{
    if (site->word_count < 2)
        return false;
    struct use *use = &site->operands[(size_t)2 * pick_below(cx, site->word_count / 2U)];
    struct block *parent = use_block(use);
    return value_is_plain(use->value) && block_is_reachable(parent) &&
           !dominates(site->block, parent) && define_in(cx, site->block, use);
}
RULE(phi_definition_aside, SCOPE_BODY,
     "Gives a phi a value that does not dominate its predecessor (OpPhi).", SpvOpPhi);

static bool value_of_other_function(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, NULL);
    const struct inst *before = function_definition(site->block->function)->prev;
    if (!use || before->op != SpvOpFunctionEnd || !before->prev->block ||
        !op_has(before->prev->op, OP_ENDS_BLOCK))
        return false;
    return define_in(cx, before->prev->block, use);
}
RULE_AT(value_of_other_function, SCOPE_BODY, "Uses a value of another function (2.16.1).",
        site_is_pure);

static bool phi_entry_count(struct step_context *cx, struct inst *site)
{
    if (site->word_count < 4)
        return false;
    uint32_t entry = 2 * pick_below(cx, site->word_count / 2U);
    if (!block_is_reachable(operand(site, entry + 1)->block))
        return false;
    inst_remove_operands(cx->module, site, entry, 2);
    return true;
}
RULE(phi_entry_count, SCOPE_BODY, "Leaves a predecessor out of a phi (OpPhi).", SpvOpPhi);

static bool phi_parent(struct step_context *cx, struct inst *site)
{
    if (site->word_count < 2 || !value_is_plain(site))
        return false;
    foreach_successor (next, site->block)
        if (next == site->block)
            return false;
    uint32_t entry = 2 * pick_below(cx, site->word_count / 2U);
    use_replace(&site->operands[entry], pick_constant(cx, site->type));
    use_replace(&site->operands[entry + 1], site->block->label);
    return true;
}
RULE(phi_parent, SCOPE_BODY, "Names a block in a phi that is no predecessor (OpPhi).", SpvOpPhi);

static bool branch_to_entry(struct step_context *cx, struct inst *site)
{
    struct block *entry = function_entry(site->block->function);
    inst_rewrite(cx->module, site, SpvOpBranch, ARGS(ID(entry->label)));
    return true;
}
RULE(branch_to_entry, SCOPE_BODY, "Branches to a function's first block (2.16.1).", SpvOpReturn,
     SpvOpReturnValue, SpvOpKill);
