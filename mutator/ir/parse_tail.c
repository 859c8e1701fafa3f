/* Finds the ids among operands whose meaning depends on other operands. */
#include "mutator/ir/parser.h"

static bool give_up_from(struct parser *p, struct inst *inst, uint32_t index)
{
    struct opaque_words words = {inst->words + index, inst->words + inst->word_count};
    list_push(p->module->scratch, &p->opaque, words);
    inst->flags |= INST_PINNED;
    p->module->opaque = true;
    if (p->function)
        p->function->opaque = true;
    return true;
}

static bool link_every(struct parser *p, struct inst *inst, uint32_t first, uint32_t stride)
{
    for (uint32_t index = first; index < inst->word_count; index += stride)
        parser_link(p, inst, index);
    return true;
}

static bool parse_memory_access(struct parser *p, struct inst *inst, uint32_t index)
{
    while (index < inst->word_count) {
        uint32_t mask = inst->words[index++];
        if (mask & ~memory_access_shape.known)
            return give_up_from(p, inst, index);
        for (mask &= memory_access_shape.takes_word; mask; mask &= mask - 1, index++) {
            if (index == inst->word_count)
                return problem_set(p->problem, "%s lacks a memory operand", op_name(inst->op));
            if (mask & -mask & memory_access_shape.takes_id)
                parser_link(p, inst, index);
        }
    }
    return true;
}

static bool parse_switch_cases(struct parser *p, struct inst *inst, uint32_t index)
{
    const struct inst *type = operand(inst, 0)->type;
    if (type->op != SpvOpTypeInt) {
        /* An unknown instruction may have made the selector. */
        if (p->function)
            p->function->frozen = true;
        return give_up_from(p, inst, index);
    }
    uint32_t literal_words = type->words[0] > 32 ? 2 : 1;
    if ((inst->word_count - index) % (literal_words + 1))
        return problem_set(p->problem, "OpSwitch has a case without a label");
    return link_every(p, inst, index + literal_words, literal_words + 1);
}

static bool parse_nested_opcode(struct parser *p, struct inst *inst, uint32_t index)
{
    const struct op_shape *nested = op_shape(inst->words[0]);
    bool has_tail = inst->word_count - index > nested->prefix;
    if (has_tail && nested->tail != TAIL_IDS && nested->tail != TAIL_LITERALS)
        return give_up_from(p, inst, index);
    for (uint32_t i = 0; index + i < inst->word_count; i++)
        if (i < nested->prefix ? nested->id_mask >> i & 1 : nested->tail == TAIL_IDS)
            parser_link(p, inst, index + i);
    return true;
}

static bool takes_only_ids(const struct inst *set)
{
    return set->op == SpvOpExtInstImport &&
           (inst_string_starts(set, "GLSL.std.450") || inst_string_starts(set, "NonSemantic.") ||
            inst_string_starts(set, "SPV_AMD_"));
}

bool parse_tail(struct parser *p, struct inst *inst, const struct op_shape *shape)
{
    uint32_t index = shape->prefix;
    switch (shape->tail) {
    case TAIL_MEMORY_ACCESS:
        return parse_memory_access(p, inst, index);
    case TAIL_STRING_THEN_IDS:
        while (index < inst->word_count && inst->words[index] >> 24)
            index++;
        return link_every(p, inst, index + 1, 1);
    case TAIL_SWITCH_CASES:
        return parse_switch_cases(p, inst, index);
    case TAIL_ID_LITERAL_PAIRS:
        return link_every(p, inst, index, 2);
    case TAIL_NESTED_OPCODE:
        return parse_nested_opcode(p, inst, index);
    case TAIL_EXTENDED:
        return takes_only_ids(operand(inst, 0)) ? link_every(p, inst, index, 1)
                                                : give_up_from(p, inst, index);
    default:
        return give_up_from(p, inst, index);
    }
}
