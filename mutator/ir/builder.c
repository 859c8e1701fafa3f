#include "mutator/ir/builder.h"

#include "mutator/ir/interface.h"
#include "mutator/ir/intern.h"
#include "mutator/ir/operations.h"
#include "mutator/ir/types.h"

bool inst_is_insertion_point(const struct inst *inst)
{
    return inst->op != SpvOpLabel && inst->op != SpvOpSelectionMerge &&
           inst->op != SpvOpLoopMerge && !inst_is_prologue(inst);
}

struct builder builder_before(struct inst *inst)
{
    struct inst *merge = inst == inst->block->last ? block_merge(inst->block) : NULL;
    return (struct builder){block_module(inst->block), merge ? merge->prev : inst->prev};
}

struct block *use_block(const struct use *use)
{
    return use->user->op == SpvOpPhi && use->user->block && use_index(use) % 2 == 0
               ? use[1].value->block
               : use->user->block;
}

struct builder builder_before_use(const struct use *use)
{
    return builder_before(use->user->op == SpvOpPhi ? use_block(use)->last : use->user);
}

struct builder builder_after(struct inst *inst)
{
    return (struct builder){block_module(inst->block), inst};
}

struct inst *build_args(struct builder *b, SpvOp op, struct inst *type, struct args args)
{
    struct inst *inst = inst_create(b->module, op, type, args);
    inst_place_after(b->module, inst, b->after, b->after->block);
    b->after = inst;
    return inst;
}

struct inst *build_extract(struct builder *b, struct inst *composite, uint32_t index)
{
    return build(b, SpvOpCompositeExtract, type_member(composite->type, index), ID(composite),
                 LITERAL(index));
}

struct inst *build_insert(struct builder *b, struct inst *composite, uint32_t index,
                          struct inst *member)
{
    return build(b, SpvOpCompositeInsert, composite->type, ID(member), ID(composite),
                 LITERAL(index));
}

struct inst *build_load(struct builder *b, struct inst *pointer)
{
    return build(b, SpvOpLoad, type_pointee(pointer->type), ID(pointer));
}

void build_store(struct builder *b, struct inst *pointer, struct inst *value)
{
    build(b, SpvOpStore, NULL, ID(pointer), ID(value));
}

struct inst *build_local_variable(struct builder *b, struct inst *pointer_type)
{
    struct builder start = builder_after(function_entry(b->after->block->function)->label);
    bool was_at_start = b->after == start.after;
    struct inst *variable =
        build(&start, SpvOpVariable, pointer_type, LITERAL(SpvStorageClassFunction));
    if (was_at_start)
        *b = start;
    return variable;
}

struct block *build_block(struct builder *b)
{
    struct block *previous = b->after->block;
    struct inst *label = inst_create(b->module, SpvOpLabel, NULL, NO_ARGS);
    struct block *block = block_create(previous->function, label);
    inst_place_after(b->module, label, previous->last, block);
    block->dead = previous->dead;
    b->after = label;
    return block;
}

struct function *build_function(struct builder *b, struct inst *function_type)
{
    struct inst *definition =
        inst_create(b->module, SpvOpFunction, operand(function_type, 0),
                    ARGS(LITERAL(SpvFunctionControlMaskNone), ID(function_type)));
    struct function *function = function_create(b->module, definition);
    inst_place_after(b->module, definition, b->after->block->function->end, &function->signature);
    function->end = inst_create(b->module, SpvOpFunctionEnd, NULL, NO_ARGS);
    inst_place_after(b->module, function->end, definition, NULL);
    b->after = definition;
    return function;
}

bool can_add_private_variable(const struct module *module)
{
    return module_is_shader(module) && interfaces_are_short(module);
}

struct inst *add_listed_variable(struct module *module, SpvStorageClass storage, struct inst *type)
{
    struct inst *variable = declare_anew(module, SpvOpVariable, type_pointer(module, storage, type),
                                         ARGS(LITERAL(storage)));
    interfaces_add(module, variable);
    return variable;
}

struct inst *add_private_variable(struct module *module, struct inst *type)
{
    return add_listed_variable(module, SpvStorageClassPrivate, type);
}

void add_literal_decoration(struct module *module, struct inst *target, SpvDecoration decoration,
                            uint32_t literal)
{
    inst_add_global(module, SpvOpDecorate, ARGS(ID(target), LITERAL(decoration), LITERAL(literal)));
}

void add_decoration(struct module *module, struct inst *target, SpvDecoration decoration)
{
    inst_add_global(module, SpvOpDecorate, ARGS(ID(target), LITERAL(decoration)));
}

struct inst *import_set(struct module *module, const char *name)
{
    for (struct inst *set = module->section_last[SECTION_IMPORTS];
         set && set->op == SpvOpExtInstImport; set = set->prev)
        if (inst_string_is(set, name))
            return set;
    return inst_add_string(module, SpvOpExtInstImport, name, strlen(name));
}
