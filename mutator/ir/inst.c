#include "mutator/ir/inst.h"

struct args args_new(struct module *module, uint32_t extra)
{
    return (struct args){arena_array(module->scratch, struct arg, extra), 0};
}

static struct arg arg_at(const struct inst *inst, uint32_t index)
{
    return (struct arg){index < inst->operand_count ? operand(inst, index) : NULL,
                        inst->words[index]};
}

struct args args_of(struct module *module, const struct inst *inst, uint32_t extra)
{
    struct args args = args_new(module, inst->word_count + extra);
    for (uint32_t i = 0; i < inst->word_count; i++)
        args_add(&args, arg_at(inst, i));
    return args;
}

struct args args_then_string(struct module *module, struct args head, const char *text)
{
    size_t length = strlen(text);
    struct args args = args_new(module, head.count + (uint32_t)(length / sizeof(uint32_t) + 1));
    for (uint32_t i = 0; i < head.count; i++)
        args_add(&args, head.at[i]);
    for (size_t at = 0; at <= length; at += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, text + at, length - at < sizeof word ? length - at : sizeof word);
        args_add(&args, LITERAL(word));
    }
    return args;
}

static void use_unlink(struct use *use)
{
    *use->link = use->next;
    if (use->next)
        use->next->link = use->link;
    use->value = NULL;
}

static void set_operand(struct inst *inst, uint32_t index, struct arg arg)
{
    struct use *use = &inst->operands[index];
    *use = (struct use){.user = inst};
    inst->words[index] = arg.value ? arg.value->id : arg.literal;
    if (arg.value)
        use_link(use, arg.value, &arg.value->uses);
}

static void allocate_words(struct module *module, struct inst *inst, SpvOp op, uint32_t count)
{
    const struct op_shape *shape = op_shape(op);
    inst->op = (uint16_t)op;
    inst->lead = (uint8_t)op_lead(shape);
    inst->word_count = (uint16_t)count;
    uint32_t *words = arena_array(module->arena, uint32_t, inst_length(inst));
    *words++ = inst_length(inst) << SpvWordCountShift | op;
    if (shape->flags & OP_HAS_TYPE)
        *words++ = inst->type->id;
    if (shape->flags & OP_HAS_RESULT)
        *words++ = inst->id;
    inst->words = words;
}

static void encode(struct module *module, struct inst *inst, SpvOp op, struct args args)
{
    allocate_words(module, inst, op, args.count);
    inst->operand_count = inst->word_count;
    inst->operands = arena_array(module->arena, struct use, args.count);
    for (uint32_t i = 0; i < args.count; i++)
        set_operand(inst, i, args.at[i]);
    if (args.count && args.at[0].value && op_has(op, OP_ANNOTATES)) {
        use_unlink(inst->operands);
        annotation_link(inst, args.at[0].value);
    }
}

struct inst *inst_create(struct module *module, SpvOp op, struct inst *type, struct args args)
{
    struct inst *inst = arena_array(module->arena, struct inst, 1);
    *inst = (struct inst){.type = type ? type : &module->nothing};
    inst->type->typed_count++;
    if (op_has(op, OP_HAS_RESULT)) {
        inst->id = module->bound++;
        module->id_count++;
    }
    encode(module, inst, op, args);
    return inst;
}

static void list_as_site(struct module *module, struct inst *inst)
{
    bool in_body = inst->block && inst->block != &inst->block->function->signature;
    list_push(module->arena, in_body ? &module->body : &module->globals, inst);
    module->edits++;
}

static void link_after(struct module *module, struct inst *inst, struct inst *after)
{
    inst->prev = after;
    inst->next = after->next;
    after->next->prev = inst;
    after->next = inst;
    module->word_count += inst_length(inst);
    module->inst_count++;
    list_as_site(module, inst);
}

/* Takes a small part of the gap, because a builder adds many instructions in a row. Variables and
 * phis pile up the other way, each before the last, in the lower half that is left to them. */
static void take_order(struct inst *inst)
{
    uint32_t low = inst->prev->order;
    uint32_t gap = (inst == inst->block->last ? UINT32_MAX : inst->next->order) - low;
    bool piles_up =
        inst->prev == inst->block->label && (inst->op == SpvOpVariable || inst->op == SpvOpPhi);
    inst->order = piles_up ? low + gap - 1 : low + gap / 16 + 1;
    inst->block->ordered = gap >= 2;
}

void inst_place_after(struct module *module, struct inst *inst, struct inst *after,
                      struct block *block)
{
    inst->section = SECTION_FUNCTIONS;
    inst->block = block;
    link_after(module, inst, after);
    if (!block || inst == block->label)
        return;
    block->size++;
    if (block->last == after)
        block->last = inst;
    if (block->ordered)
        take_order(inst);
}

void inst_place_in_section(struct module *module, struct inst *inst, enum section section)
{
    uint32_t filled = section;
    while (filled > SECTION_ANY && !module->section_last[filled])
        filled--;
    inst->section = (uint8_t)section;
    link_after(module, inst, filled ? module->section_last[filled] : &module->nothing);
    module->section_last[section] = inst;
}

struct inst *inst_add_string(struct module *module, SpvOp op, const char *text, size_t length)
{
    struct inst *inst = inst_create(module, op, NULL, NO_ARGS);
    allocate_words(module, inst, op, (uint32_t)(length / sizeof(uint32_t) + 1));
    inst->words[inst->word_count - 1] = 0;
    memcpy(inst->words, text, length);
    inst_place_in_section(module, inst, op_shape(op)->section);
    return inst;
}

struct inst *inst_add_global(struct module *module, SpvOp op, struct args args)
{
    struct inst *inst = inst_create(module, op, NULL, args);
    inst_place_in_section(module, inst, op_shape(op)->section);
    return inst;
}

void annotation_remove(struct module *module, struct inst *annotation)
{
    struct inst *target = operand(annotation, 0);
    inst_remove(module, annotation);
    bool is_decorated = target->flags & INST_PINNED; /* perhaps through a group */
    foreach_annotation (use, target)
        is_decorated |= use->user->section == SECTION_ANNOTATIONS;
    if (!is_decorated)
        target->flags &= (uint8_t)~INST_DECORATED;
}

static void drop_operands(struct module *module, struct inst *inst)
{
    foreach_operand (use, inst)
        use_unlink(use);
    module->word_count -= inst_length(inst);
}

void inst_rewrite(struct module *module, struct inst *inst, SpvOp op, struct args args)
{
    if (op != inst->op)
        list_as_site(module, inst);
    drop_operands(module, inst);
    encode(module, inst, op, args);
    module->word_count += inst_length(inst);
}

void inst_change_result_type(struct module *module, struct inst *inst, struct inst *type)
{
    inst->type->typed_count--;
    inst->type = type;
    type->typed_count++;
    inst->words[1 - inst->lead] = type->id;
    if (!inst->block && inst != module->section_last[inst->section]) {
        inst_splice_after(inst, inst, module->section_last[inst->section]);
        module->section_last[inst->section] = inst;
    }
}

void inst_remove_operands(struct module *module, struct inst *inst, uint32_t first, uint32_t count)
{
    struct args args = args_of(module, inst, 0);
    args.count -= count;
    memmove(args.at + first, args.at + first + count, (args.count - first) * sizeof *args.at);
    inst_rewrite(module, inst, inst->op, args);
}

void inst_swap_operands(struct inst *inst, uint32_t a, uint32_t b)
{
    struct inst *first = operand(inst, a);
    use_replace(&inst->operands[a], operand(inst, b));
    use_replace(&inst->operands[b], first);
}

void inst_remove(struct module *module, struct inst *inst)
{
    while (inst->annotations)
        inst_remove(module, inst->annotations->user);
    drop_operands(module, inst);
    if (module->section_last[inst->section] == inst)
        module->section_last[inst->section] =
            inst->prev->section == inst->section ? inst->prev : NULL;
    if (inst->block) {
        inst->block->size--;
        if (inst->block->last == inst)
            inst->block->last = inst->prev;
    }
    inst->prev->next = inst->next;
    inst->next->prev = inst->prev;
    inst->flags |= INST_REMOVED;
    inst->type->typed_count--;
    module->inst_count--;
    module->id_count -= inst->id != 0;
    module->block_count -= inst->op == SpvOpLabel;
    module->synonym_count -= inst->synonyms != NULL;
    module->edits++;
}

void inst_splice_after(struct inst *first, struct inst *last, struct inst *after)
{
    if (after == first->prev)
        return;
    first->prev->next = last->next;
    last->next->prev = first->prev;
    first->prev = after;
    last->next = after->next;
    after->next->prev = last;
    after->next = first;
}

void inst_move_down(struct inst *inst)
{
    struct inst *next = inst->next;
    uint32_t order = inst->order;
    inst_splice_after(inst, inst, next);
    inst->order = next->order;
    next->order = order;
    if (inst->block->last == next)
        inst->block->last = inst;
}

void inst_move_after(struct inst *inst, struct inst *after)
{
    inst_splice_after(inst, inst, after);
    inst->block->size--;
    inst->block = after->block;
    inst->block->size++;
    if (inst->block->ordered)
        take_order(inst);
}

bool inst_precedes(const struct inst *a, const struct inst *b)
{
    struct block *block = a->block;
    if (!block->ordered) {
        uint32_t order = UINT32_MAX / 2;
        uint32_t spacing = order / (block->size + 1);
        foreach_inst (inst, block)
            inst->order = order += spacing;
        block->label->order = 0;
        block->ordered = true;
    }
    return a->order < b->order;
}

void use_replace(struct use *use, struct inst *value)
{
    use_unlink(use);
    set_operand(use->user, use_index(use), ID(value));
}

void inst_replace_uses(struct inst *old, struct inst *value)
{
    foreach_use (use, old)
        use_replace(use, value);
}

struct block *block_create(struct function *function, struct inst *label)
{
    struct block *block = arena_array(function->module->arena, struct block, 1);
    *block = (struct block){.label = label, .last = label, .function = function, .size = 1};
    function->module->block_count++;
    label->block = block;
    return block;
}

struct function *function_create(struct module *module, struct inst *definition)
{
    struct function *function = arena_array(module->arena, struct function, 1);
    *function = (struct function){
        .signature = {.label = definition, .last = definition, .function = function, .size = 1},
        .module = module,
    };
    definition->block = &function->signature;
    list_push(module->arena, &module->functions, function);
    return function;
}
