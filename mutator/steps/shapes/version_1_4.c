#include "mutator/steps/shapes/version_1_4.h"

#include "mutator/edit/clone.h"
#include "mutator/steps/shapes/unused.h"

enum {
    MOST_ENTRY_POINTS = 8,
    MOST_INTERFACE_WORDS = 1024,
    MOST_ARRAY_DEPTH = 8,
    POINTER_TYPE_WORDS = 4
};

static bool is_buffer_block(const struct inst *inst)
{
    return inst->op == SpvOpDecorate && inst->words[1] == SpvDecorationBufferBlock;
}

static bool is_old_storage_buffer(const struct inst *inst)
{
    const struct inst *type = type_pointee(inst->type);
    if (inst->op != SpvOpVariable || !type || inst->words[0] != SpvStorageClassUniform)
        return false;
    for (uint32_t depth = 0; depth < MOST_ARRAY_DEPTH && type->op != SpvOpTypeStruct; depth++)
        type = type_member(type, 0) ? type_member(type, 0) : type;
    return annotation_of_kind(type, SpvDecorationBufferBlock);
}

/* Whether the user works with a pointer of another storage class, given a result type to match. */
static bool can_follow(const struct use *use)
{
    const struct inst *user = use->user;
    if (!user->block)
        return user->op == SpvOpEntryPoint;
    if (type_pointee(user->type))
        return use_index(use) == 0 && (inst_is_access_chain(user) || user->op == SpvOpCopyObject);
    return user->op != SpvOpFunctionCall && user->op != SpvOpReturnValue &&
           user->op != SpvOpCompositeConstruct && user->op != SpvOpCompositeInsert &&
           (user->op != SpvOpStore || use_index(use) == 0);
}

/* The old storage buffers, and the pointers made from them. Each has one base, so comes once. */
static bool find_pointers(struct module *module, inst_list *pointers)
{
    foreach_inst_in_module (inst, module) {
        if (is_buffer_block(inst) && operand(inst, 0)->op != SpvOpTypeStruct)
            return false;
        if (is_old_storage_buffer(inst))
            list_push(module->scratch, pointers, inst);
    }
    for (uint32_t i = 0; i < pointers->count; i++) {
        if (pointers->at[i]->synonyms)
            return false;
        foreach_use (use, pointers->at[i]) {
            if (!can_follow(use))
                return false;
            if (type_pointee(use->user->type))
                list_push(module->scratch, pointers, use->user);
        }
    }
    return true;
}

static void move_to_storage_class(struct module *module, inst_list pointers)
{
    for (uint32_t i = 0; i < pointers.count; i++) {
        struct inst *pointer = pointers.at[i];
        inst_change_result_type(
            module, pointer,
            type_pointer(module, SpvStorageClassStorageBuffer, type_pointee(pointer->type)));
        if (pointer->op == SpvOpVariable)
            pointer->words[0] = SpvStorageClassStorageBuffer;
    }
    foreach_inst_in_module (inst, module)
        if (is_buffer_block(inst))
            inst->words[1] = SpvDecorationBlock;
}

/* Notes a global variable or a function, once. */
static void reach(struct cloner *reached, struct inst *inst)
{
    if (!inst->copy && (inst->op == SpvOpFunction || (inst->op == SpvOpVariable && !inst->block)))
        clone_as(reached, inst, inst);
}

static void reach_operands(struct cloner *reached, const struct inst *inst)
{
    foreach_operand (use, inst)
        reach(reached, use->value);
}

/* The entry point's operands, with each variable that it lists or may reach, once. */
static struct args complete_interface(struct module *module, const struct inst *entry)
{
    struct cloner reached = {.module = module};
    reach_operands(&reached, entry);
    /* A later step may call a function that nothing calls yet. */
    foreach_inst_in_module (inst, module)
        if (interface_always_takes(inst))
            reach(&reached, inst);
    for (uint32_t i = 0; i < reached.mapped.count; i++) {
        const struct inst *inst = reached.mapped.at[i];
        const struct inst *end = inst->block ? inst->block->function->end : inst->next;
        for (; inst != end; inst = inst->next)
            reach_operands(&reached, inst);
    }
    struct args args = args_of(module, entry, reached.mapped.count);
    while (args.count > 2 && args.at[args.count - 1].value)
        args.count--;
    for (uint32_t i = 0; i < reached.mapped.count; i++)
        if (reached.mapped.at[i]->op == SpvOpVariable)
            args_add(&args, ID(reached.mapped.at[i]));
    clone_finish(&reached);
    return args;
}

bool adapt_to_version_1_4(struct step_context *cx)
{
    struct module *module = cx->module;
    struct inst *last = module->section_last[SECTION_ENTRY_POINTS];
    const struct inst *definition = last ? operand(last, 1) : NULL;
    inst_list pointers = {0};
    if (!definition || definition->op != SpvOpFunction ||
        !function_entry(definition->block->function) || !find_pointers(module, &pointers))
        return false;
    struct growth growth = {.words = pointers.count * POINTER_TYPE_WORDS, .ids = pointers.count};
    struct args interfaces[MOST_ENTRY_POINTS];
    uint32_t count = 0;
    for (const struct inst *entry = last; entry->op == SpvOpEntryPoint; entry = entry->prev) {
        if (count == MOST_ENTRY_POINTS)
            return false;
        interfaces[count] = complete_interface(module, entry);
        growth.words += interfaces[count].count;
        if (interfaces[count++].count > MOST_INTERFACE_WORDS)
            return false;
    }
    if (!may_grow(cx, function_entry(definition->block->function), growth))
        return false;

    move_to_storage_class(module, pointers);
    for (uint32_t i = 0; i < count; i++, last = last->prev)
        inst_rewrite(module, last, SpvOpEntryPoint, interfaces[i]);
    return true;
}
