#include "mutator/steps/step.h"

/* For one field: its constants, the extractions, the operation and the insertion. */
enum {
    FIELD_WORDS = 64,
    FIELD_IDS = 12
};

struct field {
    uint32_t offset, width;
    bool by_mask; /* otherwise by bit-field instructions */
};

static bool is_bitwise(const struct inst *inst)
{
    return inst->op == SpvOpBitwiseAnd || inst->op == SpvOpBitwiseOr ||
           inst->op == SpvOpBitwiseXor || inst->op == SpvOpNot;
}

static struct inst *build_masked(struct builder *b, struct inst *value, struct field field)
{
    struct inst *mask =
        constant_splat(b->module, value->type, low_bits(field.width) << field.offset);
    return build(b, SpvOpBitwiseAnd, value->type, ID(value), ID(mask));
}

/* Computes one field of the result, and adds it to the fields so far. */
static struct inst *build_field(struct builder *b, const struct inst *site, struct field field,
                                struct inst *so_far)
{
    struct args parts = args_of(b->module, site, 0);
    if (field.by_mask) {
        for (uint32_t i = 0; i < site->operand_count; i++)
            parts.at[i] = ID(build_masked(b, operand(site, i), field));
        struct inst *part = build_args(b, site->op, site->type, parts);
        if (site->op == SpvOpNot)
            part = build_masked(b, part, field);
        return build(b, SpvOpBitwiseOr, site->type, ID(so_far), ID(part));
    }
    struct inst *offset = constant_uint32(b->module, field.offset);
    struct inst *width = constant_uint32(b->module, field.width);
    for (uint32_t i = 0; i < site->operand_count; i++)
        parts.at[i] = ID(build(b, SpvOpBitFieldUExtract, operand(site, i)->type,
                               ID(operand(site, i)), ID(offset), ID(width)));
    struct inst *part = build_args(b, site->op, site->type, parts);
    return build(b, SpvOpBitFieldInsert, site->type, ID(so_far), ID(part), ID(offset), ID(width));
}

static bool bit_instruction_synonym(struct step_context *cx, struct inst *site)
{
    if (!can_recompute(site) || !type_is_made_of(site->type, SpvOpTypeInt))
        return false;
    foreach_operand (use, site)
        if (!type_is_made_of(use->value->type, SpvOpTypeInt))
            return false;
    uint32_t width = type_width(site->type);
    uint32_t count = one_in(cx, 16) ? width : 2 + pick_below(cx, 3);
    if (!may_grow(cx, site->block,
                  (struct growth){.words = count * FIELD_WORDS, .ids = count * FIELD_IDS}))
        return false;

    /* Vulkan has bit-field instructions for 32 bits only. */
    struct field field = {.by_mask = width != 32 || !module_is_shader(cx->module) || one_in(cx, 2)};
    struct builder b = builder_after(site);
    struct inst *result = constant_splat(cx->module, site->type, 0);
    for (; count; count--, field.offset += field.width) {
        uint32_t spare = width - field.offset - count;
        field.width = 1 + (count == 1 ? spare : pick_below(cx, spare + 1));
        result = build_field(&b, site, field, result);
    }
    return route_all_uses(cx, site, result);
}

const struct step step_bit_instruction_synonym = {
    .summary = "Computes a bitwise operation a few bits at a time.",
    .covers = "add_bit_instruction_synonym",
    .effect = EFFECT_GROWS,
    .weight = 4,
    .sites = is_bitwise,
    .apply = bit_instruction_synonym,
};
