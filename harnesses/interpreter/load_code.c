/* From functions to instructions that are ready to run. */
#include "harnesses/interpreter/loader.h"
#include "harnesses/interpreter/operations/rules.h"

static void too_large(struct machine *m, const struct instruction *ins)
{
    stop(m, STATUS_LIMIT, "its result is too large");
}

static void relaxed_copy(struct machine *m, const struct instruction *ins)
{
    struct scalar *copy = result(m, ins->result.size);
    copy_scalars(copy, argument(m, 0, ins->result.size), ins->result.size);
    relax(m, ins->result.type, copy, ins->result.relaxed);
}

struct instruction decode_instruction(struct loader *l, const struct inst *inst, uint32_t op,
                                      uint32_t first)
{
    const struct decorations *decorations = decorations_of(l, inst);
    const struct value *value = value_of(l, inst);
    bool is_rounded = is_decorated(decorations, SpvDecorationFPRoundingMode);
    struct instruction ins = {
        .execute = rule_of(op)->execute,
        .result = *value,
        .words = inst->words + first,
        .count = inst->word_count - first,
        .op = op,
        .cause = cause_of(l, inst),
        .cost = 1 + (inst->word_count - first) / 4 + (value->size == UINT32_MAX ? 0 : value->size),
        .label = inst->block ? inst->block->label->id : 0,
        .rounding = (uint8_t)(is_rounded ? decorations->rounding % 4 : ROUND_EITHER_WAY),
        .precise = is_rounded || is_decorated(decorations, SpvDecorationNoContraction),
        .no_signed_wrap = decorations->no_signed_wrap,
        .no_unsigned_wrap = decorations->no_unsigned_wrap,
    };
    ins.operands = machine_alloc(&l->m, ins.count, sizeof *ins.operands);
    for (uint32_t i = 0; i < ins.count; i++)
        ins.operands[i] =
            value_of(l, first + i < inst->operand_count ? operand(inst, first + i) : NULL);
    if (op_has(inst->op, OP_HAS_TYPE) && value->size == UINT32_MAX)
        ins.execute = value->type->size == MAX_SCALARS ? too_large : rule_of(SpvOpNop)->execute;
    return ins;
}

static void emit(struct loader *l, struct instruction ins)
{
    list_push(l->m.arena, &l->program->code, ins);
}

/* A copy also applies RelaxedPrecision, so operations need not know of it. */
static void emit_copy(struct loader *l, const struct inst *inst, const struct value *to,
                      const struct value *from)
{
    const struct value **operands = machine_alloc(&l->m, 1, sizeof *operands);
    *operands = from;
    emit(l, (struct instruction){.execute = relaxed_copy,
                                 .result = *to,
                                 .operands = operands,
                                 .count = 1,
                                 .cause = cause_of(l, inst),
                                 .cost = to->size});
}

static struct value *new_register(struct loader *l, const struct type *type, bool relaxed)
{
    struct value *value = machine_alloc(&l->m, 1, sizeof *value);
    *value = (struct value){.type = type,
                            .slot = allocate_registers(l, type->size),
                            .size = type->size,
                            .relaxed = relaxed,
                            .source = &l->module->nothing};
    return value;
}

static void emit_relaxation(struct loader *l, const struct inst *inst)
{
    const struct value *value = value_of(l, inst);
    if (value->size != UINT32_MAX && !value->is_constant &&
        (value->relaxed || value->type->has_relaxed_member))
        emit_copy(l, inst, value, value);
}

static void relax_operands(struct loader *l, const struct inst *inst, struct instruction *ins)
{
    for (uint32_t i = 0; i < ins->count; i++) {
        const struct value *operand = ins->operands[i];
        if (operand->size != UINT32_MAX && operand->type->width == 32 && !operand->relaxed) {
            ins->operands[i] = new_register(l, operand->type, true);
            emit_copy(l, inst, ins->operands[i], operand);
        }
    }
}

/* All of a block's phis read before any writes. */
static void decode_phis(struct loader *l, const struct block *block)
{
    uint32_t first = l->program->code.count;
    foreach_inst (inst, block)
        if (inst->op == SpvOpPhi)
            emit(l, decode_instruction(l, inst, SpvOpPhi, 0));
    bool are_several = l->program->code.count - first > 1;
    foreach_inst (inst, block) {
        const struct value *value = value_of(l, inst);
        if (inst->op == SpvOpPhi && are_several && value->size != UINT32_MAX) {
            const struct value *incoming = new_register(l, value->type, false);
            l->program->code.at[first].result = *incoming;
            emit_copy(l, inst, value, incoming);
        } else if (inst->op == SpvOpPhi) {
            emit_relaxation(l, inst);
        }
        first += inst->op == SpvOpPhi;
    }
}

static bool is_only_debug_info(const struct inst *set)
{
    return inst_string_starts(set, "NonSemantic.") || inst_string_starts(set, "DebugInfo") ||
           inst_string_starts(set, "OpenCL.DebugInfo");
}

static bool does_nothing(const struct loader *l, const struct inst *inst)
{
    switch (inst->op) {
    case SpvOpNop:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpUndef:
    case SpvOpPhi:
    case SpvOpBeginInvocationInterlockEXT:
    case SpvOpEndInvocationInterlockEXT:
        return true;
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
        return !l->program->cooperates;
    case SpvOpVariable:
        return !inst->uses;
    default:
        return inst->op == SpvOpExtInst && is_only_debug_info(operand(inst, 0));
    }
}

static void decode_operation(struct loader *l, const struct inst *inst)
{
    bool is_glsl = inst->op == SpvOpExtInst && inst->words[1] < GLSLstd450Count &&
                   inst_string_starts(operand(inst, 0), "GLSL.std.450");
    uint32_t op = is_glsl ? CORE_OPS + inst->words[1] : inst->op < CORE_OPS ? inst->op : SpvOpNop;
    struct instruction ins = decode_instruction(l, inst, op, is_glsl ? 2 : 0);
    if (op == SpvOpCopyMemory) {
        const struct type *type = ins.operands[0]->type->element;
        ins.result = *new_register(l, type, false);
        ins.cost += type->size;
    }
    if (ins.result.relaxed && rule_of(op)->traits & RULE_COMPUTES)
        relax_operands(l, inst, &ins);
    emit(l, ins);
    emit_relaxation(l, inst);
}

static void place_value(struct loader *l, const struct inst *inst)
{
    uint32_t traits = inst->op < CORE_OPS ? rule_of(inst->op)->traits : 0;
    l->program->cooperates |= (traits & (RULE_WAITS | RULE_SUBGROUP)) != 0;
    l->program->uses_subgroups |= (traits & RULE_SUBGROUP) != 0;
    l->program->reads_atomics |= traits & RULE_ATOMIC && inst->uses;
    l->program->tells_subgroups_apart |=
        traits & RULE_SUBGROUP ||
        (inst->op == SpvOpControlBarrier && constant_bits(l, operand(inst, 0)) == SpvScopeSubgroup);
    l->program->tells_pixels_apart |= inst->op == SpvOpIsHelperInvocationEXT;
    if (!op_has(inst->op, OP_HAS_TYPE))
        return;
    if (inst->op == SpvOpUndef || inst->op == SpvOpVariable) {
        declare_constant(l, inst);
        return;
    }
    struct value *value = declare_value(l, inst);
    if (value->type->op == SpvOpTypePointer &&
        (inst->op == SpvOpConvertUToPtr || inst->op == SpvOpBitcast))
        l->program->cast_pointee = value->type->element;
    if (inst->op == SpvOpFunctionCall)
        value->relaxed |=
            is_decorated(decorations_of(l, operand(inst, 0)), SpvDecorationRelaxedPrecision);
    if (inst->op != SpvOpFunction && value->type->op != SpvOpNop &&
        value->type->size != MAX_SCALARS) {
        value->size = value->type->size;
        value->slot = allocate_registers(l, value->size);
    }
}

void decode_functions(struct loader *l)
{
    struct program *program = l->program;
    program->code.capacity = l->module->inst_count;
    program->code.at = machine_alloc(&l->m, program->code.capacity, sizeof *program->code.at);
    foreach_inst_in_module (inst, l->module)
        if (inst->block)
            place_value(l, inst);
    foreach_function (function, l->module) {
        value_of(l, function_definition(function))->slot = program->code.count;
        foreach_inst (inst, &function->signature)
            emit_relaxation(l, inst);
        foreach_block (block, function) {
            value_of(l, block->label)->slot = program->code.count;
            decode_phis(l, block);
            foreach_inst (inst, block)
                if (inst != block->label && !does_nothing(l, inst))
                    decode_operation(l, inst);
        }
        /* Only a function with no body gets here. */
        emit(l, decode_instruction(l, function->end, SpvOpNop, 0));
    }
}
