/* The primitive edits. They keep lists, uses and counts current, but not control-flow analyses:
 * for those, see mutator/edit/. */
#pragma once

#include "mutator/ir/module.h"

/* An operand word to be: an id if `value` is set, otherwise a literal. */
struct arg {
    struct inst *value;
    uint32_t literal;
};

struct args {
    struct arg *at;
    uint32_t count;
};

#define ID(inst) ((struct arg){.value = (inst)})
#define LITERAL(word) ((struct arg){.literal = (uint32_t)(word)})

/* C leaves the order of these arguments open, so at most one may build or draw something. */
#define ARGS(...)                                                                                  \
    ((struct args){(struct arg[]){__VA_ARGS__},                                                    \
                   sizeof((struct arg[]){__VA_ARGS__}) / sizeof(struct arg)})
#define NO_ARGS ((struct args){0})

/* Operands to edit, in scratch memory, with room to add `extra` more. */
struct args args_new(struct module *module, uint32_t extra);
struct args args_of(struct module *module, const struct inst *inst, uint32_t extra);

static inline void args_add(struct args *args, struct arg arg)
{
    args->at[args->count++] = arg;
}

/* `head`, and then a literal string. */
struct args args_then_string(struct module *module, struct args head, const char *text);

/* Makes an instruction that is in no list yet. `type` is NULL if the opcode has none. */
struct inst *inst_create(struct module *module, SpvOp op, struct inst *type, struct args args);
/* Places it in `block`, or between blocks if that is NULL. */
void inst_place_after(struct module *module, struct inst *inst, struct inst *after,
                      struct block *block);
void inst_place_in_section(struct module *module, struct inst *inst, enum section section);
/* Adds an instruction whose one operand is a string to the end of its section. */
struct inst *inst_add_string(struct module *module, SpvOp op, const char *text, size_t length);
/* Adds an instruction without a result type to the end of its section. */
struct inst *inst_add_global(struct module *module, SpvOp op, struct args args);

/* Removes a decoration of a value, which may then count as undecorated again. */
void annotation_remove(struct module *module, struct inst *annotation);

/* Gives it another opcode and operands. It keeps its id, type, uses, annotations and facts. */
void inst_rewrite(struct module *module, struct inst *inst, SpvOp op, struct args args);
/* For a value without synonyms. A global moves to the end of its section, behind its new type. */
void inst_change_result_type(struct module *module, struct inst *inst, struct inst *type);
void inst_remove_operands(struct module *module, struct inst *inst, uint32_t first, uint32_t count);
void inst_swap_operands(struct inst *inst, uint32_t a, uint32_t b);
/* Removes it with its annotations. Its uses must go too, before the step ends. */
void inst_remove(struct module *module, struct inst *inst);

/* Moves a stretch of the list. No block or section may begin or end differently for it. */
void inst_splice_after(struct inst *first, struct inst *last, struct inst *after);
/* Exchanges it with the next instruction of its block. */
void inst_move_down(struct inst *inst);
/* Moves it to another block. Neither instruction may be the last of its block. */
void inst_move_after(struct inst *inst, struct inst *after);
/* For two instructions of one block. */
bool inst_precedes(const struct inst *a, const struct inst *b);

void use_replace(struct use *use, struct inst *value);
void inst_replace_uses(struct inst *old, struct inst *value);

static inline bool inst_is_unused(const struct inst *inst)
{
    return !inst->uses && !inst->typed_count && !(inst->flags & INST_PINNED);
}

/* The rest is shared with the parser. */

static inline void use_link(struct use *use, struct inst *value, struct use **list)
{
    use->value = value;
    use->link = list;
    use->next = *list;
    if (use->next)
        use->next->link = &use->next;
    *list = use;
}

/* Links a name or decoration to its target. */
static inline void annotation_link(struct inst *annotation, struct inst *target)
{
    use_link(annotation->operands, target, &target->annotations);
    if (annotation->op == SpvOpName || annotation->op == SpvOpMemberName)
        return;
    target->flags |= INST_DECORATED;
    if (annotation->op == SpvOpDecorate && annotation->words[1] == SpvDecorationNonUniform)
        target->flags |= INST_NON_UNIFORM;
}

/* Makes `label` the start of a new block. */
struct block *block_create(struct function *function, struct inst *label);
struct function *function_create(struct module *module, struct inst *definition);
