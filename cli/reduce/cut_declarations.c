/* Cuts of what nothing uses, and of types, constants and other declarations. */
#include "cli/reduce/cuts.h"

#include "mutator/analysis/cfg.h"
#include "mutator/edit/remove.h"
#include "mutator/ir/constants.h"
#include "mutator/ir/decorations.h"
#include "mutator/ir/interface.h"
#include "mutator/ir/types.h"

enum {
    MOST_DEPTH = 8
};

/* Vulkan requires these, but spirv-val does not miss them in every stage or function. They go
 * with their target. */
static bool places_a_variable(const struct inst *inst)
{
    if (inst->op != SpvOpDecorate && inst->op != SpvOpMemberDecorate)
        return false;
    uint32_t decoration = inst->words[inst->op == SpvOpDecorate ? 1 : 2];
    return decoration == SpvDecorationBuiltIn || decoration == SpvDecorationLocation ||
           decoration == SpvDecorationDescriptorSet || decoration == SpvDecorationBinding;
}

/* Of an array, or of a side of the workgroup. */
static bool is_length(const struct inst *constant)
{
    foreach_use (use, constant)
        if (use->user->op == SpvOpTypeArray || use->user->op == SpvOpExecutionModeId ||
            (use->user->id && annotation_of_kind(use->user, SpvDecorationBuiltIn)))
            return true;
    return false;
}

/* spirv-val does not compute a length, so it would accept one that a cut has made 0. */
static bool feeds_length(const struct inst *constant, uint32_t depth)
{
    foreach_use (use, constant) {
        const struct inst *user = use->user;
        if (user->section == SECTION_DECLARATIONS && op_has(user->op, OP_HAS_TYPE) &&
            user->op != SpvOpExtInst &&
            (!depth || is_length(user) || feeds_length(user, depth - 1)))
            return true;
    }
    return false;
}

static bool gives_structure(const struct inst *inst)
{
    return op_has(inst->op, OP_ENDS_BLOCK) || inst->op == SpvOpLabel ||
           inst->op == SpvOpSelectionMerge || inst->op == SpvOpLoopMerge ||
           inst->op == SpvOpFunctionParameter || inst->op == SpvOpFunctionEnd ||
           inst->op == SpvOpMemoryModel ||
           (inst->block && inst == inst->block->last && inst->op != SpvOpFunction);
}

/* Stores, calls, decorations, capabilities and markers too. */
bool cut_unused(struct module *module, struct inst *site, uint32_t variant)
{
    if (gives_structure(site) || places_a_variable(site) || site->typed_count)
        return false;
    if (site->op == SpvOpVariable && site->uses && is_only_in_interfaces(site))
        interfaces_remove(module, site);
    if (site->uses)
        return false;
    if (site->op == SpvOpEntryPoint) {
        foreach_use (use, operand(site, 1))
            if (use->user->section == SECTION_EXECUTION_MODES)
                inst_remove(module, use->user);
    }
    if (site->op == SpvOpFunction)
        remove_function(site->block->function);
    else
        inst_remove(module, site);
    return true;
}

/* An initializer, a memory operand, an entry of an interface, a case, or the weights of a branch.
 */
bool cut_last_operand(struct module *module, struct inst *site, uint32_t variant)
{
    static const struct {
        SpvOp op;
        uint32_t needed, dropped;
    } rows[] = {{SpvOpEntryPoint, 3, 1}, {SpvOpVariable, 1, 1}, {SpvOpLoad, 1, 1},
                {SpvOpStore, 2, 1},      {SpvOpSwitch, 2, 2},   {SpvOpBranchConditional, 3, 2}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (site->op != rows[i].op || site->word_count < rows[i].needed + rows[i].dropped)
            continue;
        inst_remove_operands(module, site, site->word_count - rows[i].dropped, rows[i].dropped);
        return true;
    }
    return false;
}

/* A struct's last member, with its decorations and its place in constructors. */
bool cut_member(struct module *module, struct inst *site, uint32_t variant)
{
    if (site->op != SpvOpTypeStruct || site->word_count < 2)
        return false;
    uint32_t last = site->word_count - 1U;
    for (struct use *use = site->annotations, *next; use; use = next) {
        next = use->next;
        if ((use->user->op == SpvOpMemberDecorate || use->user->op == SpvOpMemberName) &&
            use->user->words[1] == last)
            inst_remove(module, use->user);
    }
    foreach_inst_in_module (inst, module)
        if (inst->type == site && inst->word_count == site->word_count &&
            (inst->op == SpvOpConstantComposite || inst->op == SpvOpSpecConstantComposite ||
             inst->op == SpvOpCompositeConstruct))
            inst_remove_operands(module, inst, last, 1);
    inst_remove_operands(module, site, last, 1);
    return true;
}

bool cut_lowers_literals(const struct inst *inst)
{
    return ((inst->op == SpvOpConstant || inst->op == SpvOpSpecConstant) &&
            inst->type->op == SpvOpTypeInt) ||
           (inst->op == SpvOpExecutionMode && inst->words[1] == SpvExecutionModeLocalSize);
}

/* An integer, or the size of a workgroup, becomes 1, 2 or its half. */
bool cut_literal(struct module *module, struct inst *site, uint32_t variant)
{
    if (!cut_lowers_literals(site) || feeds_length(site, MOST_DEPTH))
        return false;
    bool has_changed = false;
    for (uint32_t i = site->op == SpvOpExecutionMode ? 2 : 0; i < site->word_count; i++) {
        uint32_t word = site->words[i];
        uint32_t lower = variant < 2 ? variant + 1 : word / 2;
        /* Halving a large one would take many rounds, and make it no clearer. */
        if (lower && lower < word && (variant < 2 || word <= 1024)) {
            site->words[i] = lower;
            has_changed = true;
        }
    }
    return has_changed;
}

uint32_t *cut_hint_of(const struct inst *inst)
{
    return inst->op == SpvOpFunction                             ? &inst->words[0]
           : inst->op == SpvOpSelectionMerge                     ? &inst->words[1]
           : inst->op == SpvOpLoopMerge && inst->word_count == 3 ? &inst->words[2]
                                                                 : NULL;
}

bool cut_hint(struct module *module, struct inst *site, uint32_t variant)
{
    uint32_t *hint = cut_hint_of(site);
    if (!hint || !*hint)
        return false;
    *hint = 0;
    return true;
}

static bool may_stand_for(const struct inst *earlier, const struct inst *site)
{
    /* All debug information has one type, and spirv-val checks only some of its operands. */
    if (site->op == SpvOpExtInst || earlier->op == SpvOpExtInst)
        return earlier->op == site->op && earlier->type == site->type &&
               !memcmp(earlier->words, site->words, 2 * sizeof *site->words);
    if (op_has(site->op, OP_HAS_TYPE))
        return earlier->type == site->type &&
               (cut_makes_plain(site) || !cut_makes_plain(earlier)) &&
               (!is_length(site) || (cut_lowers_literals(earlier) && earlier->words[0]));
    return earlier->op == site->op && earlier->word_count == site->word_count &&
           (site->op == SpvOpTypeInt ? earlier->words[0] == site->words[0]
            : site->op == SpvOpTypeArray
                ? earlier->words[0] == site->words[0]
                : !memcmp(earlier->words, site->words, site->word_count * sizeof *site->words));
}

/* A constant or variable gives way to an earlier one of its type, and a type to a like one. */
bool cut_twin(struct module *module, struct inst *site, uint32_t variant)
{
    if (site->section != SECTION_DECLARATIONS || !site->id ||
        (op_has(site->op, OP_HAS_TYPE) && feeds_length(site, MOST_DEPTH)))
        return false;
    for (struct inst *earlier = module->nothing.next; earlier != site; earlier = earlier->next) {
        if (earlier->section != SECTION_DECLARATIONS || !earlier->id ||
            !may_stand_for(earlier, site) || variant--)
            continue;
        if (site->op == SpvOpVariable)
            foreach_use (use, site)
                if (use->user->op == SpvOpEntryPoint) {
                    inst_remove_operands(module, use->user, use_index(use), 1);
                    break;
                }
        inst_replace_uses(site, earlier);
        foreach_inst_in_module (inst, module) {
            if (inst->type != site)
                continue;
            inst->type = earlier;
            inst->words[1 - inst->lead] = earlier->id;
            earlier->typed_count++;
        }
        inst_remove(module, site);
        return true;
    }
    return false;
}

bool cut_makes_plain(const struct inst *inst)
{
    return (inst->op >= SpvOpSpecConstantTrue && inst->op <= SpvOpSpecConstantOp) ||
           (inst->op == SpvOpUndef && !inst->block);
}

/* A specialization constant, or an undefined value, becomes a plain constant. */
bool cut_specialization(struct module *module, struct inst *site, uint32_t variant)
{
    if (!cut_makes_plain(site))
        return false;
    if (site->op == SpvOpSpecConstantOp || site->op == SpvOpUndef) {
        if (is_length(site) || feeds_length(site, MOST_DEPTH))
            return false;
        inst_rewrite(module, site, SpvOpConstantNull, NO_ARGS);
        return true;
    }
    /* spirv-val would let a plain composite hold a specialization constant. */
    foreach_operand (use, site)
        if (cut_makes_plain(use->value))
            return false;
    while (site->annotations)
        inst_remove(module, site->annotations->user);
    inst_rewrite(module, site, site->op - SpvOpSpecConstantTrue + SpvOpConstantTrue,
                 args_of(module, site, 0));
    return true;
}
