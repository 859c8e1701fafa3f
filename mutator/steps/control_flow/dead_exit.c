#include "mutator/steps/control_flow/dead_exit.h"

#include "mutator/edit/blocks.h"

/* The limits keep the step's cost flat. */
enum {
    MOST_SOURCES = 8,
    MOST_CHECKED = 256,
    ENTRY_WORDS = 16,
    ENTRY_IDS = 2
};

/* The new edge bypasses the target's dominators that do not dominate its source. What follows
 * the target or the loop must not use their values. */
static bool keeps_definitions_dominant(const struct block *source, const struct block *target,
                                       const struct block *merge)
{
    uint32_t checked = 0;
    for (const struct block *bypassed = immediate_dominator(target);
         bypassed && !dominates(bypassed, source); bypassed = immediate_dominator(bypassed)) {
        foreach_inst (inst, bypassed) {
            if (++checked > MOST_CHECKED)
                return false;
            foreach_use (use, inst) {
                const struct block *reader = inst->op == SpvOpLabel ? NULL : use_block(use);
                if (reader && (dominates(target, reader) || dominates(merge, reader)))
                    return false;
            }
        }
    }
    return true;
}

bool add_dead_exit(struct step_context *cx, struct inst *branch, struct block *target)
{
    struct block *source = branch->block;
    struct block *loop = nest_of(source)->loop;
    if (block_merge(source) || operand(branch, 0) == target->label || source->function->opaque ||
        !module_is_shader(cx->module) || !block_is_reachable(target) || dominates(target, source) ||
        block_is_crowded(target) || block_predecessors(target).count >= MOST_SOURCES)
        return false;
    struct growth growth = {0};
    foreach_phi (phi, target) {
        if (!type_is_plain(phi->type))
            return false;
        growth.words += ENTRY_WORDS;
        growth.ids += ENTRY_IDS;
    }
    if (!keeps_definitions_dominant(source, target, merge_block_of(loop)) ||
        !may_grow(cx, source, growth))
        return false;

    struct builder b = builder_before(branch);
    struct known_condition condition = pick_known_condition(cx, &b);
    foreach_phi (phi, target)
        phi_add_entry(phi, pick_value(cx, &b, phi->type), source);
    inst_rewrite(cx->module, branch, SpvOpBranchConditional,
                 known_branch(cx, condition, operand(branch, 0), target->label));
    dominance_after_exit_edit(loop, target);
    return true;
}

static bool has_only_fragment_shaders(const struct module *module)
{
    const struct inst *entry = module->section_last[SECTION_ENTRY_POINTS];
    if (!entry || module->features & FEATURE_LINKAGE)
        return false;
    for (uint32_t count = 0; entry->op == SpvOpEntryPoint; entry = entry->prev)
        if (++count > MOST_SOURCES || entry->words[0] != SpvExecutionModelFragment)
            return false;
    return true;
}

void end_dead_block_at_random(struct step_context *cx, struct block *dead)
{
    struct module *module = cx->module;
    struct inst *result = function_definition(dead->function)->type;
    SpvOp kill = module->version >= SPIRV_VERSION(1, 6) ? SpvOpTerminateInvocation : SpvOpKill;
    if (one_in(cx, 3) && has_only_fragment_shaders(module))
        inst_rewrite(module, dead->last, kill, NO_ARGS);
    else if (one_in(cx, 3) || (result->op != SpvOpTypeVoid && !type_is_plain(result)))
        inst_rewrite(module, dead->last, SpvOpUnreachable, NO_ARGS);
    else if (result->op == SpvOpTypeVoid)
        inst_rewrite(module, dead->last, SpvOpReturn, NO_ARGS);
    else
        inst_rewrite(module, dead->last, SpvOpReturnValue, ARGS(ID(pick_constant(cx, result))));
}
