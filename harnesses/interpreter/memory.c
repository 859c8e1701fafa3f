#include "harnesses/interpreter/memory.h"

enum {
    SEVERAL = UINT16_MAX,
    MIXED_ATOMICS = SpvOpMax
};

static uint64_t granule_count(const struct region *region)
{
    return ((uint64_t)region->size >> region->granule_shift) + 1;
}

static const struct cell *written_cell(const struct region *region, uint64_t offset)
{
    const struct cell *cell = region->cells ? region->cells[offset >> region->granule_shift] : NULL;
    return cell && cell->bytes ? cell : NULL;
}

uint32_t region_stored_bytes(const struct region *region, uint64_t offset)
{
    const struct cell *cell = written_cell(region, offset);
    return cell ? cell->bytes : 0;
}

uint32_t region_writer(const struct region *region, uint64_t offset)
{
    const struct cell *cell = written_cell(region, offset);
    return cell ? cell->writer : 0;
}

/* Scalars are aligned, so two of one width are the same bytes or share none. */
struct scalar region_peek(const struct region *region, uint64_t offset, uint32_t bytes)
{
    uint32_t step = 1U << region->granule_shift;
    step = step < bytes ? step : bytes;
    struct scalar scalar = exact(0);
    bool is_whole = true;
    for (uint32_t at = 0; at < bytes; at += step) {
        const struct cell *cell = written_cell(region, offset + at);
        uint64_t part = 0;
        is_whole &= cell && cell->bytes == bytes;
        if (is_whole && at + step == bytes)
            return cell->scalar;
        if (cell) {
            part = cell->scalar.bits >> ((offset + at) & (cell->bytes - 1U)) * 8;
            inherit_doubt(&scalar, &cell->scalar);
        } else if (region->buffer) {
            memcpy(&part, region->buffer->bytes + offset + at, step);
            if (region->buffer->undefined &&
                memchr(region->buffer->undefined + offset + at, true, step))
                scalar.certainty = VALUE_UNDEFINED;
        } else {
            scalar.certainty = VALUE_UNDEFINED;
        }
        scalar.bits |= (part & low_bits(step * 8)) << at * 8;
    }
    return scalar;
}

void region_clear(struct machine *m, struct region *region)
{
    if (!region->cells)
        return;
    spend(m, granule_count(region) / 4);
    for (uint64_t i = 0; i < granule_count(region); i++)
        if (region->cells[i])
            *region->cells[i] = (struct cell){0};
}

bool place_holds(struct place place, uint32_t bytes)
{
    return place.offset < place.region->size && bytes <= place.region->size - place.offset &&
           !(place.offset & (bytes - 1));
}

static struct cell *cell_at(struct machine *m, struct region *region, uint64_t offset)
{
    if (!region->cells) {
        spend(m, granule_count(region) / 16);
        region->cells = machine_zeroed(m, granule_count(region), sizeof *region->cells);
    }
    struct cell **cell = &region->cells[offset >> region->granule_shift];
    if (!*cell)
        *cell = machine_zeroed(m, 1, sizeof **cell);
    return *cell;
}

static struct access access_now(const struct machine *m, enum sharing sharing)
{
    return (struct access){m->workgroup + 1, (uint16_t)(m->self->index / m->launch->subgroup_size),
                           (uint16_t)m->self->index, m->epochs[sharing],
                           m->self->subgroup_epochs[sharing]};
}

static bool is_ordered(const struct access *earlier, const struct access *now, bool coherent)
{
    if (earlier->workgroup != now->workgroup)
        return !earlier->workgroup;
    return earlier->invocation == now->invocation ||
           (coherent &&
            (earlier->epoch != now->epoch || (earlier->subgroup == now->subgroup &&
                                              earlier->subgroup_epoch != now->subgroup_epoch)));
}

static void record(struct access *access, struct access now, bool coherent)
{
    if (!is_ordered(access, &now, coherent)) {
        now.workgroup = access->workgroup == now.workgroup ? now.workgroup : UINT32_MAX;
        now.subgroup = access->subgroup == now.subgroup ? now.subgroup : SEVERAL;
        now.invocation = SEVERAL;
    }
    *access = now;
}

static void note_access(struct machine *m, struct place place, uint32_t bytes,
                        enum access_kind kind, bool changes_nothing)
{
    struct access now = access_now(m, place.region->sharing);
    bool coherent = place.coherent || m->launch->lenient || m->program->nominal;
    if (m->may_repeat)
        now.invocation = (uint16_t)kind;
    m->self->fenced &= ~(1U << place.region->sharing);
    for (uint32_t at = 0; at < bytes; at += 1U << place.region->granule_shift) {
        struct cell *cell = cell_at(m, place.region, place.offset + at);
        for (enum access_kind other = 0; other < ACCESS_KINDS; other++) {
            bool conflicts = other != kind || (kind == ACCESS_WRITE && !changes_nothing);
            if (conflicts && !is_ordered(&cell->accesses[other], &now, coherent))
                stop(m, STATUS_RACE, "invocations race for memory");
        }
        record(&cell->accesses[kind], now, coherent);
    }
}

static void check_aliasing(struct machine *m, const struct region *region)
{
    if (region->is_reached_twice && region->is_written && !m->program->nominal)
        stop(m, STATUS_UNCERTAIN, "two variables share a binding, and are not Aliased");
}

struct scalar memory_read(struct machine *m, struct place place, uint32_t bytes)
{
    if (!place_holds(place, bytes))
        return misbehave(m, "it reads out of bounds");
    check_aliasing(m, place.region);
    if (m->is_parallel && (!place.region->buffer || place.region->buffer->kind != BUFFER_UNIFORM))
        note_access(m, place, bytes, ACCESS_READ, true);
    struct scalar scalar = region_peek(place.region, place.offset, bytes);
    /* A helper may read before or after its fragment writes. */
    for (uint32_t at = 0; m->helper && at < bytes; at++)
        if (written_cell(place.region, place.offset + at))
            return unknown(m, scalar.bits);
    if (!scalar.cause)
        scalar.cause = m->current->cause;
    return scalar;
}

void memory_poke(struct machine *m, struct place place, uint32_t bytes, struct scalar scalar)
{
    place.region->is_written = true;
    m->has_written |= place.region->buffer && place.region->buffer->kind != BUFFER_OUTPUTS;
    check_aliasing(m, place.region);
    for (uint32_t at = 0; at < bytes; at += 1U << place.region->granule_shift) {
        struct cell *cell = cell_at(m, place.region, place.offset + at);
        cell->scalar = scalar;
        cell->writer = m->current ? m->current->cause : 0;
        cell->bytes = (uint8_t)bytes;
    }
}

void memory_write(struct machine *m, struct place place, uint32_t bytes, struct scalar scalar)
{
    if (!place_holds(place, bytes))
        stop(m, STATUS_UNDEFINED_BEHAVIOUR, "it writes out of bounds");
    if (m->outcome.discarded)
        return;
    if (m->is_parallel) {
        /* Tests that were written for real devices let invocations store the same value. */
        bool is_harmless = m->program->nominal &&
                           region_peek(place.region, place.offset, bytes).bits == scalar.bits;
        note_access(m, place, bytes, ACCESS_WRITE, is_harmless);
        cell_at(m, place.region, place.offset)->atomic_op = 0;
    }
    memory_poke(m, place, bytes, scalar);
}

bool memory_is_contended(struct place place)
{
    return place.region->contended &&
           place.region->contended[place.offset >> place.region->granule_shift];
}

bool memory_note_atomic(struct machine *m, struct place place, uint32_t bytes, uint32_t op)
{
    if (!place_holds(place, bytes))
        stop(m, STATUS_UNDEFINED_BEHAVIOUR, "its atomic is out of bounds");
    if (!m->is_parallel)
        return false;
    struct region *region = place.region;
    struct cell *cell = cell_at(m, region, place.offset);
    struct access now = access_now(m, region->sharing);
    bool is_alone = !m->may_repeat && is_ordered(&cell->accesses[ACCESS_ATOMIC], &now, true);
    place.coherent = true;
    note_access(m, place, bytes, ACCESS_ATOMIC, false);
    if (op != SpvOpAtomicLoad)
        cell->atomic_op = op && (!cell->atomic_op || cell->atomic_op == op) ? op : MIXED_ATOMICS;
    if (is_alone || !cell->atomic_op || m->program->nominal)
        return false;

    if (!region->contended)
        region->contended = machine_zeroed(m, granule_count(region), sizeof(bool));
    m->found_contention |= !memory_is_contended(place);
    region->contended[place.offset >> region->granule_shift] = true;
    return cell->atomic_op == MIXED_ATOMICS || m->may_repeat;
}
