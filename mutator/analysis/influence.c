#include "mutator/analysis/influence.h"

#include "mutator/analysis/available.h"
#include "mutator/analysis/cfg.h"
#include "mutator/analysis/facts.h"
#include "mutator/analysis/speculation.h"
#include "mutator/analysis/uniformity.h"
#include "mutator/ir/accesses.h"
#include "mutator/ir/decorations.h"

enum {
    MOST_LOOKS = 600,
    MOST_REACHED = 96,
    MOST_CHAINS = 8,
};

static bool may_look(struct influence *in)
{
    in->has_failed |= ++in->looks > MOST_LOOKS;
    return !in->has_failed;
}

void influence_doom(struct influence *in, block_list blocks)
{
    in->doomed = blocks;
    for (uint32_t i = 0; i < blocks.count; i++)
        blocks.at[i]->number = i;
}

static bool is_fixed(const struct inst *inst)
{
    return inst->flags & (INST_PINNED | INST_FOREIGN) ||
           (inst->block && inst->block->function->opaque);
}

static void reach(struct influence *in, struct inst *inst, enum influence_way way, bool is_spoiled)
{
    for (uint32_t i = 0; i < in->reached.count; i++) {
        const struct influenced *old = &in->reached.at[i];
        if (old->inst == inst && old->way == way && old->is_spoiled >= is_spoiled)
            return;
    }
    in->has_failed |= in->reached.count >= MOST_REACHED || is_fixed(inst);
    if (!in->has_failed)
        list_push(in->module->scratch, &in->reached, ((struct influenced){inst, way, is_spoiled}));
}

/* Ranges and dead blocks count on a value that is known to equal a constant. A sure float is exact
 * only while it is small, so every float that changes is spoiled. */
static void reach_value(struct influence *in, struct inst *value, bool is_spoiled)
{
    in->has_failed |= value->block
                          ? !original_of(value)->block || !has_only_precision_decorations(value)
                          : value->synonyms != NULL;
    reach(in, value, INFLUENCE_VALUE,
          is_spoiled || type_is_made_of(value->type, SpvOpTypeFloat) ||
              (value->block && value->flags & INST_DECORATED));
}

static bool decides(struct influence *in, bool is_spoiled)
{
    in->needs_sure = true;
    return !is_spoiled;
}

static bool operands_are_sure(const struct inst *inst)
{
    foreach_operand (use, inst)
        if (value_is_plain(use->value) && !value_may_decide_branch(use->value, use_block(use)))
            return false;
    return true;
}

static struct inst *parameter_for(const struct use *argument)
{
    struct inst *parameter = operand(argument->user, 0);
    if (parameter->op != SpvOpFunction || !function_entry(parameter->block->function))
        return NULL;
    for (uint32_t i = use_index(argument); parameter && i;) {
        parameter = inst_next_in_block(parameter);
        i -= parameter && parameter->op == SpvOpFunctionParameter;
    }
    return parameter;
}

/* From 1, as among the operands of a call. */
static uint32_t parameter_number(const struct inst *parameter)
{
    uint32_t number = 0;
    for (const struct inst *inst = parameter; inst->op != SpvOpFunction; inst = inst->prev)
        number += inst->op == SpvOpFunctionParameter;
    return number;
}

/* Goes on to operand `index` of each call of the function, or with 0 to its result. Steps find a
 * generated function again by its name, and count on what it does. */
static bool reach_calls(struct influence *in, const struct function *function, uint32_t index,
                        bool is_spoiled)
{
    foreach_use (use, function_definition(function)) {
        struct inst *call = use->user;
        if (!may_look(in) || call->op != SpvOpFunctionCall)
            continue;
        if (index >= call->word_count)
            return false;
        if (index)
            reach(in, operand(call, index), INFLUENCE_WRITTEN, is_spoiled);
        else
            reach_value(in, call, is_spoiled);
    }
    return !(in->module->features & FEATURE_LINKAGE) &&
           !annotation_names(function_definition(function), GENERATED_PREFIX);
}

/* It points to another element, which may be unset. In shared memory, that could be a race. */
static bool move_pointer(struct influence *in, struct inst *chain)
{
    if (type_is_private_pointer(chain->type)) {
        reach(in, chain, INFLUENCE_WRITTEN, true);
        return true;
    }
    reach(in, chain, INFLUENCE_READ, false);
    return pointer_is_read_only(chain);
}

static bool is_safe_to_run_or_skip(struct influence *in, struct inst *inst)
{
    switch (inst->op) {
    case SpvOpLabel:
    case SpvOpBranch:
    case SpvOpSelectionMerge:
    case SpvOpPhi:
    case SpvOpLine:
        return true;
    case SpvOpBranchConditional:
    case SpvOpSwitch:
        return operands_are_sure(inst);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return pointer_leads_to_results(inst) || chain_is_in_bounds(inst);
    case SpvOpStore:
    case SpvOpLoad: {
        /* Only a pointer from inside the arms has been checked. */
        struct inst *pointer = operand(inst, 0);
        if (inst->op == SpvOpStore)
            reach(in, pointer, INFLUENCE_WRITTEN, true);
        return pointer_leads_to_results(pointer) ||
               ((pointer->op == SpvOpVariable || pointer->block == inst->block) &&
                (type_is_private_pointer(pointer->type) || pointer_is_read_only(pointer)));
    }
    default:
        return inst_may_be_speculated(inst);
    }
}

static bool choose_other_arm(struct influence *in, struct block *header)
{
    if (!block_merge(header) || block_is_loop_header(header))
        return false;
    struct block *merge = merge_block_of(header);
    block_list region = closed_region(header, merge);
    for (uint32_t i = 1; i < region.count; i++) {
        if (region.at[i]->dead)
            return false;
        foreach_inst (inst, region.at[i]) {
            if (!may_look(in) || !is_safe_to_run_or_skip(in, inst))
                return false;
            /* A synonym may hold only because of the arm that it is in. */
            if (inst->synonyms)
                reach_value(in, inst, false);
        }
    }
    foreach_phi (phi, merge)
        reach_value(in, phi, !operands_are_sure(phi));
    return region.count && !merge->dead;
}

static bool is_data_of_subgroup_operation(const struct use *use)
{
    uint32_t op = use->user->op;
    if (op >= SpvOpGroupNonUniformIAdd && op <= SpvOpGroupNonUniformLogicalXor)
        return use_index(use) == 2;
    return op >= SpvOpGroupNonUniformAll && op <= SpvOpGroupNonUniformQuadSwap &&
           op != SpvOpGroupNonUniformInverseBallot && use_index(use) == 1;
}

static bool pass_operation(struct influence *in, const struct use *use, bool is_spoiled)
{
    struct inst *user = use->user;
    enum operand_guard guard = use_guard(use);
    bool is_index = use_is_index(use);
    if ((is_index || guard_protects_behaviour(guard)) &&
        !decides(in, is_spoiled || !type_is_integer_or_logical(use->value->type)))
        return false;
    if ((is_index || guard_keeps_integer_defined(guard) || user->op == SpvOpSDiv) &&
        !operands_are_in_range(user, in->starts))
        return false;
    if (inst_is_access_chain(user))
        return move_pointer(in, user);
    /* What was not chosen before may be undefined. */
    bool chooses = is_index || (user->op == SpvOpSelect && !use_index(use));
    reach_value(in, user,
                is_spoiled || !type_is_integer_or_logical(use->value->type) ||
                    operation_of(user)->rule.flags & RULE_IS_INEXACT ||
                    (chooses && !operands_are_sure(user)));
    return type_is_plain(user->type) || user->type->op == SpvOpTypeStruct ||
           user->type->op == SpvOpTypeArray;
}

/* With a constant, an atomic may be only a read, which others could then race with. */
static bool pass_atomic(struct influence *in, const struct use *use)
{
    struct inst *atomic = use->user;
    reach(in, operand(atomic, 0), INFLUENCE_WRITTEN, true);
    if (atomic->id)
        reach_value(in, atomic, true);
    return use_accepts_any_value(use) && original_of(use->value)->block;
}

static bool pass_use(struct influence *in, const struct use *use, bool is_spoiled)
{
    struct inst *user = use->user;
    if (!user->block || is_fixed(user))
        return inst_is_debug_info(user);
    switch (user->op) {
    case SpvOpStore:
        reach(in, operand(user, 0), INFLUENCE_WRITTEN, is_spoiled);
        return use_index(use) == 1;
    case SpvOpImageWrite:
        reach(in, operand(user, 0), INFLUENCE_WRITTEN, true);
        return use_index(use) == 2;
    case SpvOpPhi:
        reach_value(in, user, is_spoiled);
        return true;
    case SpvOpFunctionCall: {
        struct inst *parameter = parameter_for(use);
        if (parameter)
            reach_value(in, parameter, is_spoiled);
        return parameter;
    }
    case SpvOpReturnValue:
        return reach_calls(in, user->block->function, 0, is_spoiled);
    case SpvOpBranchConditional:
    case SpvOpSwitch:
        return decides(in, is_spoiled) && choose_other_arm(in, user->block);
    default:
        break;
    }
    if (inst_has_trait(user, TRAIT_PURE))
        return pass_operation(in, use, is_spoiled);
    if (pointer_for_second_part(user)) {
        reach(in, pointer_for_second_part(user), INFLUENCE_WRITTEN, true);
        reach_value(in, user, true);
        return true;
    }
    if (inst_is_atomic(user))
        return pass_atomic(in, use);
    bool samples = user->op >= SpvOpImageSampleImplicitLod &&
                   user->op <= SpvOpImageSampleDrefExplicitLod && use_accepts_any_value(use);
    if (!samples && !inst_is_derivative(user) && !is_data_of_subgroup_operation(use))
        return inst_is_debug_info(user);
    reach_value(in, user, true);
    return true;
}

/* For two users of one variable. A pointer with a stride may yet be moved to other elements. */
static bool are_apart(const struct inst *a, const struct inst *b)
{
    if (!inst_is_access_chain(a) || !inst_is_access_chain(b) ||
        (a->type->flags | b->type->flags) & INST_DECORATED)
        return false;
    uint64_t one;
    uint64_t other;
    for (uint32_t i = 1; i < a->word_count && i < b->word_count; i++)
        if (constant_integer(operand(a, i), &one) && constant_integer(operand(b, i), &other) &&
            one != other)
            return true;
    return false;
}

static bool follow_reads(struct influence *in, const struct inst *pointer,
                         const struct inst *written, bool is_spoiled);

/* An image counts as a pointer to its texels. */
static bool follow_read(struct influence *in, const struct use *use, bool is_spoiled)
{
    struct inst *user = use->user;
    switch (user->op) {
    case SpvOpEntryPoint:
    case SpvOpArrayLength:
    case SpvOpImageWrite:
        return true;
    case SpvOpStore:
        return !use_index(use);
    case SpvOpCopyMemory:
        if (use_index(use))
            reach(in, operand(user, 0), INFLUENCE_WRITTEN, is_spoiled);
        return true;
    case SpvOpFunctionCall: {
        struct inst *parameter = parameter_for(use);
        if (parameter)
            reach(in, parameter, INFLUENCE_READ, is_spoiled);
        return parameter;
    }
    default:
        break;
    }
    if (!inst_only_reads(user) && !inst_is_atomic(user))
        return inst_is_debug_info(user) || pointer_for_second_part(user);
    if (inst_is_access_chain(user))
        return follow_reads(in, user, NULL, is_spoiled);
    if (type_pointee(user->type) || type_is_image_or_sampler(user->type))
        reach(in, user, INFLUENCE_READ, is_spoiled);
    else if (user->id)
        reach_value(in, user, is_spoiled || user->op != SpvOpLoad);
    return true;
}

/* `written` is the access chain on it that was written through, or NULL. */
static bool follow_reads(struct influence *in, const struct inst *pointer,
                         const struct inst *written, bool is_spoiled)
{
    foreach_use (use, pointer)
        if (!may_look(in) ||
            (!influence_dooms(in, use->user->block) &&
             !(written && are_apart(written, use->user)) && !follow_read(in, use, is_spoiled)))
            return false;
    return !(pointer->flags & INST_PINNED);
}

static bool write_variable(struct influence *in, struct inst *variable, const struct inst *pointer,
                           bool is_spoiled)
{
    if (variable_is_internal(variable)) {
        reach(in, variable, INFLUENCE_READ, is_spoiled || variable->flags & INST_DECORATED);
        return !annotation_of_kind(variable, SpvDecorationAliased);
    }
    in->changes_output = true;
    if (variable_holds_results(variable))
        return true;
    /* A built-in integer, such as a layer, must be in range. */
    const struct inst *type = type_pointee(variable->type);
    if (variable->words[0] == SpvStorageClassWorkgroup ||
        annotation_of_kind(variable, SpvDecorationAliased) ||
        (annotation_of_kind(variable, SpvDecorationBuiltIn) && type_is_integer_or_logical(type)))
        return false;
    bool is_direct = inst_is_access_chain(pointer) && operand(pointer, 0) == variable;
    return follow_reads(in, variable, is_direct ? pointer : NULL,
                        is_spoiled || is_decorated_as(type, SpvDecorationRelaxedPrecision, 0));
}

static bool follow_write(struct influence *in, struct inst *pointer, bool is_spoiled)
{
    struct inst *variable = pointer_variable(pointer);
    if (variable)
        return write_variable(in, variable, pointer, is_spoiled);
    if (pointer->op == SpvOpFunctionParameter) {
        /* No call may be left to lead back here. */
        reach(in, pointer, INFLUENCE_READ, is_spoiled);
        return reach_calls(in, pointer->block->function, parameter_number(pointer), is_spoiled);
    }
    bool loads_image = pointer->op == SpvOpLoad && type_is_image_or_sampler(pointer->type);
    if (!loads_image && !inst_is_access_chain(pointer) && pointer->op != SpvOpCopyObject &&
        pointer->op != SpvOpSelect && pointer->op != SpvOpPhi &&
        pointer->op != SpvOpImageTexelPointer && pointer->op != SpvOpPtrAccessChain)
        return false;
    foreach_operand (use, pointer)
        if (type_pointee(use->value->type) || type_is_image_or_sampler(use->value->type))
            reach(in, use->value, INFLUENCE_WRITTEN, is_spoiled);
    return !type_points_into(pointer->type, SpvStorageClassPhysicalStorageBuffer);
}

static bool follow(struct influence *in, struct influenced next)
{
    if (next.way == INFLUENCE_WRITTEN)
        return follow_write(in, next.inst, next.is_spoiled);
    if (next.way == INFLUENCE_READ)
        return follow_reads(in, next.inst, NULL, next.is_spoiled);
    foreach_use (use, next.inst)
        if (!may_look(in) ||
            (!influence_dooms(in, use->user->block) && !pass_use(in, use, next.is_spoiled)))
            return false;
    return true;
}

bool influence_is_harmless(struct influence *in)
{
    in->has_failed |= !module_is_shader(in->module) || in->module->opaque;
    for (uint32_t i = 0; i < in->reached.count && !in->has_failed; i++)
        if (!follow(in, in->reached.at[i]))
            in->has_failed = true;
    return !in->has_failed;
}

void influence_add_value(struct influence *in, struct inst *value)
{
    list_push(in->module->scratch, &in->starts, value);
    reach_value(in, value, false);
}

void influence_add_use(struct influence *in, const struct use *use)
{
    list_push(in->module->scratch, &in->starts, use->user);
    if (!pass_use(in, use, type_is_made_of(use->value->type, SpvOpTypeFloat)))
        in->has_failed = true;
}

static bool is_structure(const struct inst *inst)
{
    return (inst->op >= SpvOpLoopMerge && inst->op <= SpvOpUnreachable && inst->op != SpvOpKill) ||
           inst->op == SpvOpFunctionParameter || inst->op == SpvOpVariable ||
           inst->op == SpvOpAssumeTrueKHR || inst_is_line(inst) || inst_is_debug_info(inst);
}

/* The calls that lead from the one that goes to an instruction. */
struct call_path {
    const struct inst *call;
    const struct call_path *caller;
};

static void remove_write(struct influence *in, struct inst *pointer, const struct call_path *path)
{
    struct inst *base = pointer;
    for (uint32_t i = 0; i < MOST_CHAINS && inst_is_access_chain(base); i++)
        base = operand(base, 0);
    if (path && base->op == SpvOpFunctionParameter &&
        parameter_number(base) < path->call->word_count) {
        remove_write(in, operand(path->call, parameter_number(base)), path->caller);
        return;
    }
    /* Many pointers into one variable take one place among those reached. */
    bool is_whole =
        pointer_variable(base) && (variable_is_internal(base) || variable_holds_results(base));
    if (!(path && is_whole && base->block))
        reach(in, is_whole ? base : pointer, INFLUENCE_WRITTEN, true);
}

static bool remove_on_path(struct influence *in, struct inst *inst, const struct call_path *path)
{
    if (is_fixed(inst))
        return false;
    if (inst->block && inst->block->dead)
        return true;
    bool writes = inst_is_memory_write(inst) || inst_is_atomic(inst) || inst->op == SpvOpImageWrite;
    struct inst *written = writes ? operand(inst, 0) : pointer_for_second_part(inst);
    if (written) {
        remove_write(in, written, path);
        return true;
    }
    if (inst->op != SpvOpFunctionCall)
        return inst_only_reads(inst) || is_structure(inst);
    const struct inst *callee = operand(inst, 0);
    if (callee->op != SpvOpFunction || !function_entry(callee->block->function))
        return false;
    for (struct inst *inner = callee->next; inner != callee->block->function->end;
         inner = inner->next)
        if (!may_look(in) || !remove_on_path(in, inner, &(struct call_path){inst, path}))
            return false;
    return true;
}

void influence_add_removal(struct influence *in, struct inst *inst)
{
    if (!remove_on_path(in, inst, NULL))
        in->has_failed = true;
}

bool influence_reaches(const struct influence *in, const struct inst *value)
{
    for (uint32_t i = 0; i < in->reached.count; i++)
        if (in->reached.at[i].inst == value)
            return true;
    return false;
}

void influence_drop_facts(const struct influence *in)
{
    for (uint32_t i = 0; i < in->reached.count; i++) {
        struct inst *inst = in->reached.at[i].inst;
        facts_forget_value(in->module, inst);
        if (inst->block)
            function_definition(inst->block->function)->flags &= (uint8_t)~INST_LIVESAFE;
    }
}
