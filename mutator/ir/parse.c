/* Reads a module in one pass. This loop is most of the cost of a call. */
#include "mutator/ir/operations.h"
#include "mutator/ir/parser.h"
#include "mutator/ir/types.h"

static bool parse_operands(struct parser *p, struct inst *inst, const struct op_shape *shape)
{
    uint32_t count = inst->word_count;
    if (shape->tail == TAIL_LITERALS && count > shape->prefix)
        count = shape->prefix;
    inst->operand_count = (uint16_t)count;
    inst->operands = arena_array(p->module->arena, struct use, count);

    uint32_t index = 0;
    if (shape->flags & OP_ANNOTATES) {
        inst->operands[index++].user = inst;
        annotation_link(inst, parser_inst(p, inst->words[0]));
    }
    for (; index < count; index++) {
        inst->operands[index].user = inst;
        if (index < shape->prefix ? shape->id_mask >> index & 1 : shape->tail == TAIL_IDS)
            parser_link(p, inst, index);
        else
            inst->operands[index].value = NULL;
    }
    return count <= shape->prefix || shape->tail == TAIL_IDS || parse_tail(p, inst, shape);
}

/* A decoration group hides from its targets what it says about them. */
static void pin_group_targets(struct inst *inst)
{
    foreach_operand (use, inst)
        use->value->flags |= INST_PINNED | INST_DECORATED | INST_NON_UNIFORM;
}

/* Extensions add instructions of every kind, so only core opcodes can be judged. */
static bool needs_function(const struct inst *inst)
{
    bool is_core = inst->op <= SpvOpPtrDiff && op_has(inst->op, OP_KNOWN);
    return is_core && inst->op != SpvOpUndef && inst->op != SpvOpVariable &&
           inst->op != SpvOpExtInst && !inst_is_line(inst);
}

static bool parse_global(struct parser *p, struct inst *inst, const struct op_shape *shape)
{
    struct module *module = p->module;
    enum section section = shape->section;
    module->globals.at[module->globals.count++] = inst;
    if (section == SECTION_ANY) {
        /* An unknown instruction could belong to this section or start the next. */
        if (!(shape->flags & OP_KNOWN) && p->section < SECTION_DECLARATIONS)
            return true;
        if (needs_function(inst))
            return problem_set(p->problem, "%s is outside a function", op_name(inst->op));
        section = p->section > SECTION_DECLARATIONS ? p->section : SECTION_DECLARATIONS;
    }
    if (section < p->section)
        return problem_set(p->problem, "%s is out of its place in the layout", op_name(inst->op));
    p->section = section;
    inst->section = (uint8_t)section;
    module->section_last[section] = inst;

    if (section == SECTION_DECLARATIONS && !(shape->flags & OP_HAS_TYPE))
        type_measure(module, inst);
    else if (section == SECTION_CAPABILITIES)
        module->features |= feature_of_capability(inst->words[0]);
    else if (inst->op == SpvOpGroupDecorate || inst->op == SpvOpGroupMemberDecorate)
        pin_group_targets(inst);
    return true;
}

static bool parse_inst(struct parser *p, uint32_t *words, uint32_t length)
{
    struct module *module = p->module;
    uint32_t op = words[0] & SpvOpCodeMask;
    const struct op_shape *shape = op_shape(op);
    uint32_t lead = op_lead(shape);
    if (length < lead + shape->required)
        return problem_set(p->problem, "%s has too few operands", op_name(op));

    struct inst *inst;
    if (shape->flags & OP_HAS_RESULT) {
        inst = parser_inst(p, words[lead - 1]);
        if (!(inst->flags & INST_FOREIGN) && !p->has_bad_id)
            return problem_set(p->problem, "id %u is defined twice", inst->id);
        inst->flags &= (uint8_t)~INST_FOREIGN;
        p->foreign_count--;
        module->id_count++;
    } else {
        inst = arena_zeroed(module->arena, struct inst, 1);
    }
    inst->type = shape->flags & OP_HAS_TYPE ? parser_inst(p, words[1]) : &module->nothing;
    inst->type->typed_count++;
    inst->op = (uint16_t)op;
    inst->lead = (uint8_t)lead;
    inst->words = words + lead;
    inst->word_count = (uint16_t)(length - lead);
    p->has_unknown_opcode |= !(shape->flags & OP_KNOWN);
    if (!parse_operands(p, inst, shape))
        return false;
    if (p->has_bad_id)
        return problem_set(p->problem, "%s has id %u, but the bound is %u", op_name(op), p->bad_id,
                           module->bound);

    inst->prev = module->nothing.prev;
    inst->prev->next = inst;
    module->nothing.prev = inst;
    return p->function || op == SpvOpFunction ? parse_in_function(p, inst, shape)
                                              : parse_global(p, inst, shape);
}

static void pin_opaque_words(struct parser *p)
{
    for (uint32_t i = 0; i < p->opaque.count; i++) {
        for (const uint32_t *word = p->opaque.at[i].start; word < p->opaque.at[i].end; word++) {
            struct inst *inst = *id_table_slot(&p->ids, *word);
            if (inst)
                inst->flags |= INST_PINNED;
        }
    }
}

static bool finish(struct parser *p)
{
    struct module *module = p->module;
    module->nothing.prev->next = &module->nothing;
    module->inst_count = module->body.count + module->globals.count;
    if (p->function)
        return problem_set(p->problem, "it is cut short (the last function has no end)");
    if (!module->section_last[SECTION_MEMORY_MODEL])
        return problem_set(p->problem, "it is cut short, or has no OpMemoryModel");
    if (!module->section_last[SECTION_ENTRY_POINTS] && !(module->features & FEATURE_LINKAGE) &&
        !p->has_unknown_opcode)
        return problem_set(p->problem, "it is cut short, or has no entry point");
    for (uint32_t i = 0; p->foreign_count && !p->has_unknown_opcode && i <= p->ids.mask; i++)
        if (p->ids.slots[i] && p->ids.slots[i]->flags & INST_FOREIGN)
            return problem_set(p->problem, "it is cut short or damaged (id %u is never defined)",
                               p->ids.slots[i]->id);
    module->opaque |= p->has_unknown_opcode;
    pin_opaque_words(p);
    return true;
}

static struct module *module_create(struct arena *arena, struct arena *scratch,
                                    struct binary binary)
{
    struct module *module = arena_array(arena, struct module, 1);
    *module = (struct module){
        .arena = arena,
        .scratch = scratch,
        .nothing = {.prev = &module->nothing, .next = &module->nothing, .type = &module->nothing},
        .version = binary.words[1],
        .generator = binary.words[2],
        .bound = binary.words[3],
        .schema = binary.words[4],
        .word_count = binary.count,
        .big_endian = binary.big_endian,
    };
    /* No module has more instructions than words, so the parser need not check for room. */
    module->body.capacity = module->globals.capacity = binary.count;
    module->body.at = arena_array(arena, struct inst *, binary.count);
    module->globals.at = arena_array(arena, struct inst *, binary.count);
    return module;
}

struct module *module_parse(struct arena *arena, struct arena *scratch, struct binary binary,
                            struct id_table *ids, struct problem *problem)
{
    struct parser p = {.module = module_create(arena, scratch, binary), .problem = problem};

    /* Sized by the words too, since a small module may claim any bound. */
    uint32_t most_ids = p.module->bound < binary.count * 2 ? p.module->bound : binary.count * 2;
    p.ids.mask = UINT32_MAX >> __builtin_clz(most_ids | 1);
    p.ids.slots = arena_zeroed(scratch, struct inst *, p.ids.mask + 1);

    for (uint32_t at = HEADER_WORDS, length; at < binary.count; at += length) {
        length = binary.words[at] >> SpvWordCountShift;
        if (length == 0 || length > binary.count - at) {
            problem_set(problem,
                        length ? "it is cut short (the instruction at word %u passes the end)"
                               : "the instruction at word %u has a length of zero",
                        at);
            return NULL;
        }
        if (!parse_inst(&p, binary.words + at, length))
            return NULL;
    }
    *ids = p.ids;
    return finish(&p) ? p.module : NULL;
}
