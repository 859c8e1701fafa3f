/* Access chains, and what else computes with pointers. */
#include "harnesses/interpreter/operations/pointers.h"

static bool is_laid_out(const struct machine *m, SpvStorageClass storage)
{
    return storage == SpvStorageClassWorkgroup
               ? m->program->lays_out_workgroup
               : !is_own_storage(storage) && storage != SpvStorageClassUniformConstant;
}

/* Going out of bounds does no harm until the pointer is used. */
static int64_t read_index(struct machine *m, uint32_t index, struct scalar *pointer)
{
    const struct scalar *scalar = argument(m, index, 1);
    uint32_t width = argument_type(m, index)->width;
    require(m, width);
    if (scalar->certainty != VALUE_EXACT && pointer->certainty != VALUE_UNDEFINED) {
        pointer->certainty = scalar->certainty == VALUE_UNDEFINED ? VALUE_UNDEFINED : VALUE_UNKNOWN;
        pointer->cause = scalar->cause;
    }
    int64_t value = sign_extend(scalar->bits, width);
    pointer->pointer.out_of_bounds |= value != (int32_t)value;
    return (int32_t)value;
}

static void move_in_array(struct machine *m, const struct type *type, struct scalar *pointer)
{
    int64_t count = read_index(m, 1, pointer);
    uint32_t stride = is_laid_out(m, type->storage) ? type->stride : type->element->size;
    require(m, stride || !count);
    pointer->bits += (uint64_t)count * stride;
    if (type->storage != SpvStorageClassPhysicalStorageBuffer && count)
        pointer->pointer.out_of_bounds |=
            pointer->bits < pointer->pointer.begin || pointer->bits >= pointer->pointer.end;
}

static const struct type *enter_member(struct machine *m, const struct type *type, int64_t index,
                                       bool has_layout, struct scalar *scalar)
{
    struct pointer *pointer = &scalar->pointer;
    require(m, type_is_composite(type));
    bool is_struct = type->op == SpvOpTypeStruct;
    if (index < 0 || ((type->count || is_struct) && index >= type->count)) {
        require(m, !is_struct);
        pointer->out_of_bounds = true;
        index = 0;
    }
    if (is_struct) {
        pointer->relaxed |= type->members[index].relaxed;
        pointer->coherent |= type->members[index].coherent;
    }
    struct matrix_layout matrix = {pointer->matrix_stride, pointer->row_major};
    uint64_t length = (uint64_t)type->count * (has_layout ? type->stride : type->element->size);
    pointer->begin = (uint32_t)scalar->bits;
    pointer->end = type->op != SpvOpTypeArray ? 0
                   : type->count              ? (uint32_t)(scalar->bits + length)
                                              : UINT32_MAX;
    scalar->bits += has_layout ? member_offset(type, (uint64_t)index, &matrix)
                               : member_first(type, (uint64_t)index);
    pointer->matrix_stride = matrix.stride;
    pointer->row_major = matrix.row_major;
    return member_type(type, (uint64_t)index);
}

/* A device needs it of a descriptor's index, unless all that follows is decorated NonUniform. */
static void require_uniform_index(struct machine *m, const struct scalar *index)
{
    if (!m->descriptor_indices) {
        spend(m, m->program->code.count / 16);
        m->descriptor_indices = machine_zeroed(m, m->program->code.count, sizeof(uint64_t));
    }
    uint64_t *seen = &m->descriptor_indices[m->current - m->program->code.at];
    *seen = !*seen || *seen == index->bits + 1 ? index->bits + 1 : UINT64_MAX;
    if (*seen == UINT64_MAX && (m->helper || (m->is_parallel && !m->may_repeat)))
        stop(m, STATUS_UNCERTAIN, "its descriptor's index may differ among invocations");
}

static void access_chain(struct machine *m, const struct instruction *ins)
{
    const struct type *base = pointer_type(m, 0);
    const struct type *type = base->element;
    struct scalar pointer = *argument(m, 0, 1);
    bool has_layout = is_laid_out(m, base->storage);
    uint32_t next = 1;
    if (ins->op == SpvOpPtrAccessChain || ins->op == SpvOpInBoundsPtrAccessChain) {
        move_in_array(m, base, &pointer);
        next++;
    }
    /* No array but a descriptor array has a block or a handle as its element. */
    bool picks_descriptor = (has_layout || base->storage == SpvStorageClassUniformConstant) &&
                            next < ins->count && type == variable_of(m, &pointer)->type &&
                            is_descriptor_array(variable_of(m, &pointer));
    if (picks_descriptor && m->program->on_device && m->self)
        require_uniform_index(m, argument(m, next, 1));
    if (picks_descriptor && has_layout) {
        pointer.pointer.element = (uint32_t)read_index(m, next++, &pointer);
        pointer.pointer.out_of_bounds |= type->count && pointer.pointer.element >= type->count;
        type = type->element;
    }
    for (; next < ins->count; next++) {
        int64_t index = read_index(m, next, &pointer);
        type = enter_member(m, type, index, has_layout, &pointer);
    }
    *result(m, 1) = pointer;
}

static struct region *bound_region(struct machine *m, const struct scalar *pointer)
{
    const struct variable *variable = variable_of(m, pointer);
    const struct binding *binding = &m->bindings[pointer->pointer.variable];
    if (!binding->count)
        stop(m, STATUS_UNSUPPORTED, "no buffer is bound to its variable");
    if (pointer->pointer.element >= binding->count)
        return NULL;
    struct region *region = binding->regions[pointer->pointer.element];
    if (region->variable && region->variable != pointer->pointer.variable)
        region->is_reached_twice |=
            !variable->is_aliased || !m->program->variables.at[region->variable].is_aliased;
    region->variable = pointer->pointer.variable;
    return region;
}

bool pointer_is_usable(struct machine *m, SpvStorageClass storage, const struct scalar *pointer)
{
    decide(m, pointer, "its pointer is in doubt");
    return !pointer->pointer.out_of_bounds &&
           (pointer->pointer.variable || storage == SpvStorageClassPhysicalStorageBuffer);
}

struct place place_of(struct machine *m, SpvStorageClass storage, const struct scalar *pointer)
{
    struct place place = {.offset = pointer->bits, .coherent = pointer->pointer.coherent};
    if (!pointer_is_usable(m, storage, pointer))
        return place;
    if (storage == SpvStorageClassWorkgroup) {
        place.region = m->shared;
        place.offset <<= m->program->lays_out_workgroup ? 0 : SHARED_SLOT_SHIFT;
    } else if (storage == SpvStorageClassPhysicalStorageBuffer) {
        uint64_t number = (pointer->bits >> ADDRESS_SHIFT) - 1;
        if (number < m->outcome.region_count &&
            m->launch->buffers.at[number].kind == BUFFER_ADDRESSED)
            place.region = &m->outcome.regions[number];
        place.offset &= low_bits(ADDRESS_SHIFT);
        depend_on_model(m, "a device has other addresses");
    } else {
        place.region = bound_region(m, pointer);
    }
    return place;
}

static void array_length(struct machine *m, const struct instruction *ins)
{
    const struct type *type = pointer_type(m, 0);
    const struct type *block = type->element;
    require(m, block->op == SpvOpTypeStruct && ins->words[1] < block->count &&
                   block->members[ins->words[1]].type->stride);
    const struct member *array = &block->members[ins->words[1]];
    struct place place = place_of(m, type->storage, argument(m, 0, 1));
    uint64_t start = place.offset + array->offset;
    *result(m, 1) = !place.region ? misbehave(m, "its pointer is out of bounds")
                    : start > place.region->size
                        ? exact(0)
                        : exact((place.region->size - start) / array->type->stride);
}

static void compare_pointers(struct machine *m, const struct instruction *ins)
{
    const struct type *type = pointer_type(m, 0);
    const struct scalar *a = argument(m, 0, 1);
    const struct scalar *b = argument(m, 1, 1);
    bool share_memory =
        a->pointer.variable == b->pointer.variable && a->pointer.element == b->pointer.element;
    struct scalar value = exact((share_memory && a->bits == b->bits) == (ins->op == SpvOpPtrEqual));
    if (ins->op == SpvOpPtrDiff) {
        uint32_t stride = is_laid_out(m, type->storage) ? type->stride : type->element->size;
        require(m, stride);
        value.bits =
            (uint64_t)((int64_t)(a->bits - b->bits) / stride) & low_bits(ins->result.type->width);
    }
    /* Devices need not tell two buffers apart. */
    bool is_null = !a->pointer.variable || !b->pointer.variable;
    if (!m->program->nominal &&
        ((!share_memory && !is_null) || a->pointer.out_of_bounds || b->pointer.out_of_bounds))
        value = unknown(m, value.bits);
    inherit_doubt(&value, a);
    inherit_doubt(&value, b);
    *result(m, 1) = value;
}

const struct rule pointer_rules[] = {
    RULE(access_chain, 0, SpvOpAccessChain, SpvOpInBoundsAccessChain, SpvOpPtrAccessChain,
         SpvOpInBoundsPtrAccessChain),
    RULE(array_length, 0, SpvOpArrayLength),
    RULE(compare_pointers, 0, SpvOpPtrEqual, SpvOpPtrNotEqual, SpvOpPtrDiff),
    {0},
};
