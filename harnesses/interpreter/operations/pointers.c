/* Variables, access chains, loads and stores. */
#include "harnesses/interpreter/memory.h"
#include "harnesses/interpreter/operations/rules.h"

static bool is_laid_out(const struct machine *m, SpvStorageClass storage)
{
    return storage == SpvStorageClassWorkgroup
               ? m->program->lays_out_workgroup
               : !is_own_storage(storage) && storage != SpvStorageClassUniformConstant;
}

static const struct type *pointer_type(struct machine *m, uint32_t index)
{
    const struct type *type = argument_type(m, index);
    require(m, type->op == SpvOpTypePointer && type->element->op != SpvOpNop);
    return type;
}

static const struct variable *variable_of(struct machine *m, const struct scalar *pointer)
{
    require(m, pointer->pointer.variable < m->program->variables.count);
    return &m->program->variables.at[pointer->pointer.variable];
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
    /* No array but a descriptor array has a block as its element. */
    if (has_layout && next < ins->count && type == variable_of(m, &pointer)->type &&
        is_descriptor_array(variable_of(m, &pointer))) {
        /* A device needs such an index to be uniform, or decorated. */
        m->outcome.is_modelled |= m->is_parallel && !ins->operands[next]->is_constant;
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

static bool is_usable(struct machine *m, SpvStorageClass storage, const struct scalar *pointer)
{
    decide(m, pointer, "its pointer is in doubt");
    return !pointer->pointer.out_of_bounds &&
           (pointer->pointer.variable || storage == SpvStorageClassPhysicalStorageBuffer);
}

struct place place_of(struct machine *m, SpvStorageClass storage, const struct scalar *pointer)
{
    struct place place = {.offset = pointer->bits, .coherent = pointer->pointer.coherent};
    if (!is_usable(m, storage, pointer))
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
        m->outcome.is_modelled = true;
    } else {
        place.region = bound_region(m, pointer);
    }
    return place;
}

struct transfer {
    struct walk walk;
    struct machine *m;
    struct place place;
    struct scalar *to;
    const struct scalar *from;
};

static struct place place_at(const struct transfer *transfer, uint64_t offset)
{
    return (struct place){transfer->place.region, offset, transfer->place.coherent};
}

static void load_scalar(struct walk *walk, const struct type *type, uint64_t offset, bool relaxed)
{
    struct transfer *transfer = (struct transfer *)walk;
    struct scalar *scalar = transfer->to++;
    *scalar = memory_read(transfer->m, place_at(transfer, offset), scalar_bytes(type));
    enter_type(transfer->m, type, scalar);
    if (relaxed)
        relax(transfer->m, type, scalar, true);
}

static void store_scalar(struct walk *walk, const struct type *type, uint64_t offset, bool relaxed)
{
    struct transfer *transfer = (struct transfer *)walk;
    struct scalar scalar = *transfer->from++;
    if (relaxed)
        relax(transfer->m, type, &scalar, true);
    memory_write(transfer->m, place_at(transfer, offset), scalar_bytes(type), scalar);
}

static void zero_scalar(struct walk *walk, const struct type *type, uint64_t offset, bool relaxed)
{
    struct transfer *transfer = (struct transfer *)walk;
    require(transfer->m, place_holds(place_at(transfer, offset), scalar_bytes(type)));
    memory_poke(transfer->m, place_at(transfer, offset), scalar_bytes(type), exact(0));
}

static void run_transfer(struct transfer *transfer, const struct type *type,
                         const struct pointer *pointer)
{
    struct machine *m = transfer->m;
    if (transfer->place.region == m->shared && !m->program->lays_out_workgroup)
        transfer->walk.slot_shift = SHARED_SLOT_SHIFT;
    spend(m, 2 * (uint64_t)type->size);
    walk_type(&transfer->walk, type, transfer->place.offset,
              (struct matrix_layout){pointer->matrix_stride, pointer->row_major}, pointer->relaxed);
}

void initialize_shared(struct machine *m, const struct variable *variable)
{
    struct place place = {m->shared, (uint64_t)variable->slot << SHARED_SLOT_SHIFT};
    run_transfer(&(struct transfer){{zero_scalar}, m, place}, variable->type, &(struct pointer){0});
}

static struct scalar *own_memory(struct machine *m, const struct scalar *pointer, uint32_t size)
{
    if (!is_usable(m, SpvStorageClassFunction, pointer))
        return NULL;
    require(m, pointer->bits <= m->program->register_count &&
                   size <= m->program->register_count - pointer->bits);
    return m->values[0] + pointer->bits;
}

/* Under Vulkan's memory model, it is the access that takes part in barriers. */
static struct place accessed_place(struct machine *m, SpvStorageClass storage,
                                   const struct scalar *pointer)
{
    const struct instruction *ins = m->current;
    uint32_t mask_index = ins->op == SpvOpLoad ? 1 : 2;
    struct place place = place_of(m, storage, pointer);
    place.coherent |= (ins->op == SpvOpLoad || ins->op == SpvOpStore) && mask_index < ins->count &&
                      ins->words[mask_index] & SpvMemoryAccessNonPrivatePointerMask;
    require(m, place.region == m->shared || !is_descriptor_array(variable_of(m, pointer)) ||
                   variable_of(m, pointer)->type != argument_type(m, 0)->element);
    return place;
}

/* An image or sampler is named by where it is bound. */
static void load_handles(struct machine *m, const struct scalar *pointer, struct scalar *handles,
                         uint32_t size)
{
    const struct variable *variable = variable_of(m, pointer);
    for (uint32_t i = 0; i < size; i++) {
        handles[i] = *pointer;
        handles[i].pointer.element = (uint32_t)pointer->bits + i;
        handles[i].bits = ((uint64_t)variable->set << 48) + ((uint64_t)variable->binding << 32) +
                          handles[i].pointer.element;
    }
}

void load_through(struct machine *m, uint32_t index, struct scalar *scalars, uint32_t size)
{
    const struct type *type = pointer_type(m, index);
    const struct scalar *pointer = argument(m, index, 1);
    require(m, type->element->size == size);
    const struct scalar *own = is_own_storage(type->storage) ? own_memory(m, pointer, size) : NULL;
    if (own) {
        copy_scalars(scalars, own, size);
        if (pointer->pointer.relaxed)
            relax(m, type->element, scalars, true);
        return;
    }
    if (type->storage == SpvStorageClassUniformConstant && is_usable(m, type->storage, pointer)) {
        load_handles(m, pointer, scalars, size);
        return;
    }
    struct place place = accessed_place(m, type->storage, pointer);
    if (place.region)
        run_transfer(&(struct transfer){{load_scalar}, m, place, .to = scalars}, type->element,
                     &pointer->pointer);
    else
        fill_scalars(scalars, misbehave(m, "it reads out of bounds"), size);
}

void store_through(struct machine *m, uint32_t index, const struct scalar *scalars, uint32_t size)
{
    const struct type *type = pointer_type(m, index);
    const struct scalar *pointer = argument(m, index, 1);
    require(m, type->element->size == size);
    struct scalar *own = is_own_storage(type->storage) ? own_memory(m, pointer, size) : NULL;
    if (own) {
        spend(m, size);
        copy_scalars(own, scalars, size);
        return;
    }
    struct place place = accessed_place(m, type->storage, pointer);
    if (!place.region)
        stop(m, STATUS_UNDEFINED_BEHAVIOUR, "it writes out of bounds");
    run_transfer(&(struct transfer){{store_scalar}, m, place, .from = scalars}, type->element,
                 &pointer->pointer);
}

static void load(struct machine *m, const struct instruction *ins)
{
    load_through(m, 0, scalars_of(m, &ins->result), ins->result.size);
}

static void store(struct machine *m, const struct instruction *ins)
{
    uint32_t size = argument_type(m, 1)->size;
    store_through(m, 0, argument(m, 1, size), size);
}

/* It has registers for the value on its way. */
static void copy_memory(struct machine *m, const struct instruction *ins)
{
    load_through(m, 1, scalars_of(m, &ins->result), ins->result.size);
    relax(m, ins->result.type, scalars_of(m, &ins->result), false);
    store_through(m, 0, scalars_of(m, &ins->result), ins->result.size);
}

static void local_variable(struct machine *m, const struct instruction *ins)
{
    require(m, ins->result.type->storage == SpvStorageClassFunction);
    uint32_t size = ins->result.type->element->size;
    struct scalar *memory = m->values[0] + result(m, 1)->bits;
    spend(m, size);
    if (ins->count > 1)
        copy_scalars(memory, argument(m, 1, size), size);
    else
        fill_scalars(memory, undefined(m), size);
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
    RULE(local_variable, 0, SpvOpVariable),
    RULE(access_chain, 0, SpvOpAccessChain, SpvOpInBoundsAccessChain, SpvOpPtrAccessChain,
         SpvOpInBoundsPtrAccessChain),
    RULE(load, 0, SpvOpLoad),
    RULE(store, 0, SpvOpStore),
    RULE(copy_memory, 0, SpvOpCopyMemory),
    RULE(array_length, 0, SpvOpArrayLength),
    RULE(compare_pointers, 0, SpvOpPtrEqual, SpvOpPtrNotEqual, SpvOpPtrDiff),
    {0},
};
