#include "harnesses/interpreter/operations/pointers.h"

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
    if (!pointer_is_usable(m, SpvStorageClassFunction, pointer))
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
    if (type->storage == SpvStorageClassUniformConstant &&
        pointer_is_usable(m, type->storage, pointer)) {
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
    if (m->helper && !is_own_storage(type->storage))
        return;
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

const struct rule load_and_store_rules[] = {
    RULE(local_variable, 0, SpvOpVariable),
    RULE(load, 0, SpvOpLoad),
    RULE(store, 0, SpvOpStore),
    RULE(copy_memory, 0, SpvOpCopyMemory),
    {0},
};
