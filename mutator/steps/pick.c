/* The random choices that steps share. Each looks at a bounded part of the module. */
#include "mutator/steps/step.h"

enum {
    NEARBY = 32,
    SYNONYM_TRIES = 4,
    OPERAND_TRIES = 8
};

struct use *pick_operand(struct step_context *cx, struct inst *site, inst_test *type_test)
{
    /* An original that is only kept for shrinking is dead code to the target. */
    if (site->id && !site->uses && site->synonyms)
        return NULL;
    uint32_t index = pick_below(cx, site->operand_count);
    for (uint32_t tries = 0; tries < site->operand_count && tries < OPERAND_TRIES; tries++) {
        struct use *use = &site->operands[index];
        index = index + 1 == site->operand_count ? 0 : index + 1;
        if (!use->value || !use_accepts_any_value(use) ||
            (type_test && !type_test(use->value->type)))
            continue;
        const struct block *block = use_block(use);
        if (block == site->block ||
            (block_is_reachable(block) && may_grow(cx, block, (struct growth){0})))
            return use;
    }
    return NULL;
}

struct inst *pick_value(struct step_context *cx, const struct builder *b, struct inst *type)
{
    struct inst *found[NEARBY];
    uint32_t count = 0;
    struct inst *inst = b->after;
    for (uint32_t i = 0; inst && i < NEARBY; i++, inst = previous_available(inst))
        if (inst->type == type && value_is_plain(inst))
            found[count++] = inst;
    uint32_t choice = pick_below(cx, count + 1);
    return choice < count ? found[choice] : pick_constant(cx, type);
}

struct inst *pick_local_variable(struct step_context *cx, const struct builder *b)
{
    struct inst *found[NEARBY];
    uint32_t count = 0;
    struct inst *inst = function_entry(b->after->block->function)->label->next;
    for (uint32_t i = 0; inst_is_prologue(inst) && i < NEARBY; i++, inst = inst->next)
        if (inst->op == SpvOpVariable && type_is_private_pointer(inst->type) &&
            type_is_plain(type_pointee(inst->type)))
            found[count++] = inst;
    return count ? found[pick_below(cx, count)] : NULL;
}

struct inst *pick_synonym(struct step_context *cx, const struct builder *b, struct inst *value)
{
    if (!value->synonyms)
        return value;
    const inst_list *members = &value->synonyms->members;
    uint32_t first = pick_below(cx, members->count);
    for (uint32_t i = 0; i < members->count && i < SYNONYM_TRIES; i++) {
        struct inst *synonym = members->at[(first + i) % members->count];
        if (synonym != value && !inst_is_removed(synonym) && value_is_available(synonym, b))
            return synonym;
    }
    return value;
}

uint64_t pick_integer(struct step_context *cx, uint32_t width)
{
    uint64_t power = (uint64_t)1 << pick_below(cx, width);
    uint64_t sign = (uint64_t)1 << (width - 1);
    uint64_t any = random_bits(&cx->random);
    const uint64_t choices[] = {0, 1, UINT64_MAX, sign, sign - 1, power, power - 1, any % 16, any};
    return pick_from(cx, choices) & low_bits(width);
}

/* Zero or a normal number near one, which every device holds exactly. */
static uint64_t pick_float(struct step_context *cx, uint32_t width)
{
    if (one_in(cx, 4))
        return 0;
    uint32_t exponent_bits = width == 16 ? 5 : width == 32 ? 8 : 11;
    uint64_t exponent = low_bits(exponent_bits - 1) - 2 + pick_below(cx, 6);
    uint64_t sign = pick_below(cx, 2);
    uint64_t top_of_fraction = pick_below(cx, 4);
    return ((sign << exponent_bits | exponent) << 2 | top_of_fraction)
           << (width - exponent_bits - 3);
}

struct inst *pick_constant(struct step_context *cx, struct inst *type)
{
    if (!type_is_scalar(type_scalar(type)) || one_in(cx, 8))
        return constant_null(cx->module, type);
    if (type_is_made_of(type, SpvOpTypeBool))
        return constant_splat(cx->module, type, pick_below(cx, 2));
    return constant_splat(cx->module, type,
                          type_is_made_of(type, SpvOpTypeInt) ? pick_integer(cx, type_width(type))
                                                              : pick_float(cx, type_width(type)));
}

struct inst *pick_scalar_type(struct step_context *cx)
{
    switch (pick_below(cx, 4)) {
    case 0:
        return type_bool(cx->module);
    case 1:
        return intern(cx->module, SpvOpTypeFloat, NULL, ARGS(LITERAL(32)));
    case 2: /* kernels have no signed types */
        return intern(cx->module, SpvOpTypeInt, NULL,
                      ARGS(LITERAL(32), LITERAL(module_is_shader(cx->module))));
    default:
        return type_uint32(cx->module);
    }
}

struct inst *pick_composite_type(struct step_context *cx, struct inst *member, uint32_t *index)
{
    enum {
        MOST_MEMBERS = 4
    };
    struct module *module = cx->module;
    if (member->plain_size * MOST_MEMBERS >= MAX_PLAIN_SIZE)
        return NULL;
    bool is_column = type_is_vector(member) && type_is_made_of(member, SpvOpTypeFloat) &&
                     module_is_shader(module);
    if ((type_is_scalar(member) || is_column) && one_in(cx, 2)) {
        uint32_t count = 2 + pick_below(cx, MOST_MEMBERS - 1);
        *index = pick_below(cx, count);
        return intern(module, is_column ? SpvOpTypeMatrix : SpvOpTypeVector, NULL,
                      ARGS(ID(member), LITERAL(count)));
    }
    uint32_t count = 1 + pick_below(cx, MOST_MEMBERS);
    *index = pick_below(cx, count);
    if (one_in(cx, 2))
        return intern(module, SpvOpTypeArray, NULL,
                      ARGS(ID(member), ID(constant_uint32(module, count))));
    struct args members = args_new(module, count);
    for (uint32_t i = 0; i < count; i++)
        args_add(&members, ID(i == *index || one_in(cx, 2) ? member : pick_scalar_type(cx)));
    return intern(module, SpvOpTypeStruct, NULL, members);
}

struct inst *pick_twin_type(struct step_context *cx, const struct inst *type)
{
    struct args members = args_of(cx->module, type, 0);
    foreach_operand (use, type)
        if (type_is_aggregate(use->value) && type_is_plain(use->value) && one_in(cx, 2))
            members.at[use_index(use)] = ID(pick_twin_type(cx, use->value));
    struct inst *twin = inst_create(cx->module, type->op, NULL, members);
    inst_place_in_section(cx->module, twin, SECTION_DECLARATIONS);
    type_measure(cx->module, twin);
    return twin;
}

struct inst *pick_composite_holding(struct step_context *cx, struct builder *b, struct inst *type,
                                    uint32_t index, struct inst *member)
{
    struct args members = args_new(cx->module, type_member_count(type));
    for (uint32_t i = 0; i < type_member_count(type); i++)
        args_add(&members, ID(i == index ? member : pick_value(cx, b, type_member(type, i))));
    return build_args(b, SpvOpCompositeConstruct, type, members);
}

struct inst *pick_new_variable(struct step_context *cx, struct builder *b, struct inst *type)
{
    return one_in(cx, 4) && can_add_private_variable(cx->module)
               ? add_private_variable(cx->module, type)
               : build_local_variable(b, type_pointer(cx->module, SpvStorageClassFunction, type));
}

bool pick_other_hint(struct step_context *cx, uint32_t *mask, uint32_t one, uint32_t other)
{
    const uint32_t hints[] = {0, one, other};
    uint32_t current = *mask & one ? 1 : *mask & other ? 2 : 0;
    *mask = (*mask & ~(one | other)) | hints[(current + 1 + pick_below(cx, 2)) % 3];
    return true;
}

struct known_condition pick_known_condition(struct step_context *cx, const struct builder *b)
{
    bool truth = one_in(cx, 2);
    return (struct known_condition){pick_synonym(cx, b, constant_bool(cx->module, truth)), truth};
}

struct args known_branch(struct step_context *cx, struct known_condition condition,
                         struct inst *taken, struct inst *untaken)
{
    struct args args = args_new(cx->module, 3);
    args_add(&args, ID(condition.value));
    args_add(&args, ID(condition.truth ? taken : untaken));
    args_add(&args, ID(condition.truth ? untaken : taken));
    return args;
}
