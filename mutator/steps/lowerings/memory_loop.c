#include "mutator/steps/lowerings/memory_loop.h"

#include "mutator/edit/calls.h"

bool memory_loop_fits(struct step_context *cx, const struct block *site, uint32_t length)
{
    const struct growth growth = {.words = 160, .ids = 32, .blocks = 8, .nesting = 1, .calls = 1};
    return find_void_type(site->function) && may_grow_repeated(cx, site, length + 1, growth);
}

static struct inst *build_element_pointer(struct builder *b, struct inst *array, struct inst *index)
{
    struct inst *element = type_member(type_pointee(array->type), 0);
    return build(b, SpvOpInBoundsAccessChain,
                 type_pointer(b->module, array->type->words[0], element), ID(array), ID(index));
}

static void write_loop(struct builder *b, struct inst *result_type, struct inst **parameters)
{
    struct module *module = b->module;
    struct inst *target = parameters[0];
    struct inst *source = parameters[1];
    struct inst *entry = b->after;
    struct builder blocks = *b;
    struct inst *header = build_block(&blocks)->label;
    struct inst *body = build_block(&blocks)->label;
    struct inst *end = build_block(&blocks)->label;
    build(b, SpvOpBranch, NULL, ID(header));

    *b = builder_after(header);
    struct inst *zero = constant_uint32(module, 0);
    struct inst *length = constant_uint32(module, type_member_count(type_pointee(target->type)));
    struct inst *index = build(b, SpvOpPhi, zero->type, ID(zero), ID(entry), ID(zero), ID(body));
    struct inst *goes_on = build(b, SpvOpULessThan, type_bool(module), ID(index), ID(length));
    build(b, SpvOpLoopMerge, NULL, ID(end), ID(body), LITERAL(SpvLoopControlMaskNone));
    build(b, SpvOpBranchConditional, NULL, ID(goes_on), ID(body), ID(end));

    *b = builder_after(body);
    if (type_pointee(source->type))
        source = build_load(b, build_element_pointer(b, source, index));
    build_store(b, build_element_pointer(b, target, index), source);
    use_replace(&index->operands[2],
                build(b, SpvOpIAdd, index->type, ID(index), ID(constant_uint32(module, 1))));
    build(b, SpvOpBranch, NULL, ID(header));

    *b = builder_after(end);
    build_args(b, SpvOpReturn, NULL, NO_ARGS);
}

void memory_loop_call(struct builder *b, struct inst *target, struct inst *source)
{
    static const struct helper_recipe set = {GENERATED_PREFIX "memset", write_loop};
    static const struct helper_recipe copy = {GENERATED_PREFIX "memcpy", write_loop};
    helper_call(b, type_pointee(source->type) ? &copy : &set,
                find_void_type(b->after->block->function), ARGS(ID(target), ID(source)));
}
