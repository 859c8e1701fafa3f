#include "harnesses/interpreter/loader.h"

enum {
    MAX_TYPE_DEPTH = 64
};

static struct type *slot_of(struct loader *l, const struct inst *inst)
{
    struct type **type = &l->types[inst->order];
    if (!*type) {
        *type = machine_zeroed(&l->m, 1, sizeof **type);
        (*type)->scalar = (*type)->element = *type;
    }
    return *type;
}

const struct type *type_of(struct loader *l, const struct inst *inst)
{
    /* A struct may hold a pointer that is declared after it. */
    if (inst->op == SpvOpTypePointer)
        declare_type(l, inst);
    return slot_of(l, inst);
}

static uint32_t saturated(uint64_t size)
{
    return size < MAX_SCALARS ? (uint32_t)size : MAX_SCALARS;
}

static bool contain(struct type *type, const struct type *part)
{
    type->depth = part->depth >= type->depth ? part->depth + 1 : type->depth;
    type->has_relaxed_member |= part->has_relaxed_member;
    return part->op != SpvOpNop && part->op != SpvOpTypeVoid && type->depth <= MAX_TYPE_DEPTH;
}

static bool declare_number(struct loader *l, struct type *type, const struct inst *inst)
{
    bool is_float = inst->op == SpvOpTypeFloat;
    uint32_t width = inst->words[0];
    /* A float's second operand is an encoding other than IEEE's. */
    if ((width != 16 && width != 32 && width != 64 && (width != 8 || is_float)) ||
        (is_float && inst->word_count > 1))
        return false;
    type->width = width;
    type->is_signed = !is_float && inst->words[1];
    if (width / 8 < 1U << l->program->granule_shift)
        l->program->granule_shift = width / 16;
    return true;
}

static bool declare_sequence(struct loader *l, struct type *type, const struct inst *inst,
                             uint64_t count)
{
    const struct type *element = type_of(l, operand(inst, 0));
    if (!contain(type, element))
        return false;
    type->element = element;
    type->count = count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
    type->size = saturated((uint64_t)type->count * element->size);
    if (inst->op == SpvOpTypeArray || inst->op == SpvOpTypeRuntimeArray)
        return count || inst->op == SpvOpTypeRuntimeArray;
    type->scalar = element->scalar;
    type->width = element->width;
    type->is_signed = element->is_signed;
    return count >= 2 && count <= 4 && element->width && element->op != SpvOpTypePointer &&
           element->depth == (inst->op == SpvOpTypeMatrix);
}

static bool declare_struct(struct loader *l, struct type *type, const struct inst *inst)
{
    type->count = inst->word_count;
    type->members = machine_alloc(&l->m, type->count, sizeof *type->members);
    type->is_block = is_decorated(decorations_of(l, inst), SpvDecorationBlock);
    type->size = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        const struct decorations *decorations = member_decorations(l, inst, i);
        const struct type *member = type_of(l, operand(inst, i));
        if (!contain(type, member))
            return false;
        const struct type *innermost = member;
        while (innermost->op == SpvOpTypeArray)
            innermost = innermost->element;
        type->members[i] = (struct member){
            .type = member,
            .first = type->size,
            .offset = decorations->offset,
            .matrix = {decorations->matrix_stride,
                       innermost->op == SpvOpTypeMatrix &&
                           is_decorated(decorations, SpvDecorationRowMajor)},
            .place = stage_place_of(decorations),
            .is_patch = is_decorated(decorations, SpvDecorationPatch),
            .relaxed = is_decorated(decorations, SpvDecorationRelaxedPrecision),
            .coherent = is_decorated(decorations, SpvDecorationCoherent),
        };
        type->has_relaxed_member |= type->members[i].relaxed;
        type->size = saturated((uint64_t)type->size + member->size);
    }
    return true;
}

static bool declare(struct loader *l, struct type *type, const struct inst *inst)
{
    switch (inst->op) {
    case SpvOpTypeVoid:
        type->size = 0;
        return true;
    case SpvOpTypeBool:
        type->width = 1;
        return true;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return declare_number(l, type, inst);
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return declare_sequence(l, type, inst, inst->words[1]);
    case SpvOpTypeArray:
        return declare_sequence(l, type, inst, constant_bits(l, operand(inst, 1)));
    case SpvOpTypeRuntimeArray:
        return declare_sequence(l, type, inst, 0);
    case SpvOpTypeStruct:
        return declare_struct(l, type, inst);
    case SpvOpTypePointer:
        type->storage = inst->words[0];
        type->element = slot_of(l, operand(inst, 1));
        type->width = 64;
        return true;
    case SpvOpTypeImage:
        type->element = slot_of(l, operand(inst, 0));
        type->dimensions = inst->words[1] == SpvDim1D || inst->words[1] == SpvDimBuffer ? 1
                           : inst->words[1] == SpvDim3D || inst->words[1] == SpvDimCube ? 3
                                                                                        : 2;
        type->dim = inst->words[1];
        type->format = inst->words[6];
        type->is_multisampled = inst->words[4];
        type->is_arrayed = inst->words[3];
        type->is_storage_image = inst->words[5] == 2 && inst->words[1] != SpvDimSubpassData;
        return true;
    case SpvOpTypeSampledImage:
        type->size = 2;
        type->element = slot_of(l, operand(inst, 0));
        type->dimensions = type->element->dimensions;
        type->is_arrayed = type->element->is_arrayed;
        return true;
    default:
        return inst->op == SpvOpTypeSampler || inst->op == SpvOpTypeAccelerationStructureKHR;
    }
}

/* A specialized length may make an array run into what follows it, and the module invalid. */
static bool overlaps_itself(struct loader *l, const struct type *type)
{
    if (type->op == SpvOpTypeArray)
        return type->stride && type->element->op != SpvOpTypeMatrix &&
               type_extent(type->element, (struct matrix_layout){0}, 0) > type->stride;
    for (uint32_t i = 0; type->op == SpvOpTypeStruct && i < type->count; i++) {
        const struct member *member = &type->members[i];
        uint64_t end = member->offset + type_extent(member->type, member->matrix, 0);
        spend(&l->m, type->count);
        for (uint32_t other = 0; other < type->count; other++)
            if (type->members[other].offset > member->offset && type->members[other].offset < end)
                return true;
    }
    return false;
}

void declare_type(struct loader *l, const struct inst *inst)
{
    struct type *slot = slot_of(l, inst);
    if (slot->op != SpvOpNop || !inst->order)
        return;
    struct type type = *slot;
    type.size = 1;
    type.stride = decorations_of(l, inst)->array_stride;
    bool is_declared = declare(l, &type, inst);
    if (l->program->on_device && l->program->specializations.count && inst->op == SpvOpTypeArray &&
        (!type.count || type.size == MAX_SCALARS))
        stop(&l->m, STATUS_UNSUPPORTED, "its specialization makes an array empty or huge");
    if (!is_declared)
        return;
    type.op = inst->op == SpvOpTypeRuntimeArray ? SpvOpTypeArray : inst->op;
    if (l->options->varied_by && l->program->has_spec_ids && overlaps_itself(l, &type))
        stop(&l->m, STATUS_UNSUPPORTED, "its specialization makes a layout overlap");
    *slot = type;
}
