/* Groups instructions into functions and blocks, and checks what control flow refers to. */
#include "mutator/ir/operations.h"
#include "mutator/ir/parser.h"

static bool is_label_in(const struct inst *inst, const struct function *function)
{
    return inst->op == SpvOpLabel && inst->block->function == function;
}

/* Labels are where these instructions need them, and nowhere else in them. */
static bool check_labels(struct parser *p, const struct inst *inst, uint32_t first, uint32_t stride)
{
    const struct inst *entry = function_entry(p->function)->label;
    foreach_operand (use, inst) {
        uint32_t index = use_index(use);
        bool wants_label = index >= first && (index - first) % stride == 0;
        if (wants_label ? !is_label_in(use->value, p->function) : use->value->op == SpvOpLabel)
            return problem_set(p->problem, "%s cannot have id %u as operand %u", op_name(inst->op),
                               use->value->id, index + 1);
        if (use->value == entry && inst->op != SpvOpPhi)
            return problem_set(p->problem, "%s leads to the entry block", op_name(inst->op));
    }
    return true;
}

static bool check_block(struct parser *p, const struct block *block)
{
    for (const struct inst *inst = block->label->next; inst_is_prologue(inst); inst = inst->next) {
        if (inst->op == SpvOpPhi && inst->word_count % 2)
            return problem_set(p->problem, "OpPhi %u has a value without a block", inst->id);
        if (inst->op == SpvOpPhi && !check_labels(p, inst, 1, 2))
            return false;
    }
    const struct inst *merge = block_merge(block);
    if (merge && !check_labels(p, merge, 0, 1))
        return false;
    switch (block->last->op) {
    case SpvOpBranch:
        return check_labels(p, block->last, 0, 1);
    case SpvOpBranchConditional:
    case SpvOpSwitch:
        return check_labels(p, block->last, 1, 1);
    default:
        return check_labels(p, block->last, UINT32_MAX, 1);
    }
}

static bool close_block(struct parser *p)
{
    const struct block *block = p->block;
    p->block = NULL;
    if (!block || block == &p->function->signature)
        return true;
    if (op_has(block->last->op, OP_KNOWN))
        return problem_set(p->problem, "block %u has no terminator", block->label->id);
    p->function->frozen = p->function->opaque = true;
    return true;
}

static bool close_function(struct parser *p, struct inst *end)
{
    p->function->end = end;
    if (!close_block(p))
        return false;
    foreach_block (block, p->function)
        if (!check_block(p, block))
            return false;
    p->function = NULL;
    return true;
}

/* Only rare instructions come here, or those that follow a merge. */
static bool check_position(struct parser *p, const struct inst *inst)
{
    const struct inst *before = inst->prev;
    if (inst->op == SpvOpPhi || inst->op == SpvOpVariable) {
        while (before->op != inst->op && inst_is_prologue(before))
            before = before->prev;
        if (before->op != inst->op && before->op != SpvOpLabel)
            return problem_set(p->problem, "%s %u is not at the start of its block",
                               op_name(inst->op), inst->id);
    } else if (!op_has(inst->op, OP_KNOWN)) {
        p->function->frozen = p->function->opaque = true; /* a new kind of branch */
    } else if (!op_has(inst->op, OP_ENDS_BLOCK)) {
        return problem_set(p->problem, "%s is not followed by a branch", op_name(before->op));
    }
    return true;
}

static void append(struct block *block, struct inst *inst)
{
    inst->block = block;
    block->last = inst;
    block->size++;
}

/* What a function holds besides blocks. */
static bool parse_frame(struct parser *p, struct inst *inst)
{
    struct module *module = p->module;
    module->globals.at[module->globals.count++] = inst;
    if (inst->op == SpvOpFunction && !p->function) {
        p->section = SECTION_FUNCTIONS;
        p->function = function_create(module, inst);
        p->block = &p->function->signature;
        return true;
    }
    if (inst->op == SpvOpFunctionEnd)
        return close_function(p, inst);

    bool is_note = inst_is_line(inst) || inst->op == SpvOpExtInst || !op_has(inst->op, OP_KNOWN);
    bool in_signature = p->block == &p->function->signature;
    if (!is_note && !(in_signature && inst->op == SpvOpFunctionParameter))
        return problem_set(p->problem, "%s is out of its place in a function", op_name(inst->op));
    if (in_signature)
        append(p->block, inst);
    p->function->opaque |= is_note && !inst_is_line(inst);
    return true;
}

bool parse_in_function(struct parser *p, struct inst *inst, const struct op_shape *shape)
{
    struct module *module = p->module;
    inst->section = SECTION_FUNCTIONS;
    if (inst->op == SpvOpLabel) {
        module->body.at[module->body.count++] = inst;
        bool closed = close_block(p);
        p->block = block_create(p->function, inst);
        return closed;
    }
    if (!p->block || p->block == &p->function->signature || shape->section != SECTION_ANY ||
        (inst->op >= SpvOpFunction && inst->op <= SpvOpFunctionEnd))
        return parse_frame(p, inst);

    if ((inst->op == SpvOpPhi || inst->op == SpvOpVariable || inst->prev->op == SpvOpLoopMerge ||
         inst->prev->op == SpvOpSelectionMerge) &&
        !check_position(p, inst))
        return false;
    module->body.at[module->body.count++] = inst;
    append(p->block, inst);
    if (shape->flags & OP_ENDS_BLOCK)
        p->block = NULL;
    return true;
}
