#include "mutator/steps/cooperation/cooperation.h"
#include "mutator/steps/memory/workgroup.h"
#include "mutator/steps/writing/inputs.h"
#include "mutator/steps/writing/places.h"
#include "mutator/steps/writing/results.h"

enum {
    MOST_ELEMENT_SIZE = 12,
    MOST_SCALAR_BYTES = 16, /* with its padding */
    MOST_RUNS = 128,
    ROUND_WORDS = 160,
};

static void write_barrier(struct writer *w)
{
    struct inst *scope = constant_uint32(w->module, SpvScopeWorkgroup);
    struct inst *semantics = constant_uint32(w->module, SpvMemorySemanticsAcquireReleaseMask |
                                                            SpvMemorySemanticsWorkgroupMemoryMask);
    if (one_in(w->cx, 4))
        build(&w->b, SpvOpMemoryBarrier, NULL, ID(scope), ID(semantics));
    build(&w->b, SpvOpControlBarrier, NULL, ID(scope), ID(scope), ID(semantics));
}

static void write_with_place(struct writer *w, struct place place)
{
    uint32_t places = w->places.count;
    place_add(w, place);
    write_statements(w, pick_below(w->cx, 3));
    w->places.count = places;
}

/* Every invocation updates elements of its choice, and nobody looks until the next barrier. */
static void write_contention(struct writer *w, struct place all, struct inst *element)
{
    SpvOp op = pick_commuting_atomic(w);
    do
        write_atomic_update(w, op, write_pointer_into(w, all, element), all.holds.is_sure);
    while (writer_has_room(w) && one_in(w->cx, 2));
    write_barrier(w);
}

/* The last barrier keeps the next round, or the next trip of a loop, from overwriting too soon. */
static void write_round(struct writer *w, struct place own, struct place all)
{
    struct inst *element = place_type(&own);
    write_with_place(w, own);
    write_barrier(w);
    if (1U << kind_of(element) & KINDS_WORD && one_in(w->cx, 2))
        write_contention(w, all, element);
    struct inst *other = build_load(&w->b, write_pointer_into(w, all, element));
    observe(w, writer_remember(w, other, all.holds));
    write_with_place(w, all);
    write_barrier(w);
}

static bool add_shared_memory(struct writer *w)
{
    struct module *module = w->module;
    uint64_t most_bytes = (uint64_t)w->invocations * MOST_ELEMENT_SIZE * MOST_SCALAR_BYTES;
    /* Under Vulkan's memory model, a barrier orders only accesses that are marked for it. */
    if (!writer_is_converged(w) || writer_runs(w) > MOST_RUNS ||
        module_has_capability(module, SpvCapabilityVulkanMemoryModel) ||
        !workgroup_has_room_for(w->cx, most_bytes) ||
        !writer_may_grow(w, 1, (struct growth){.words = ROUND_WORDS}))
        return false;
    struct inst *element = pick_type(w);
    if (element->plain_size > MOST_ELEMENT_SIZE || one_in(w->cx, 3))
        element = type_of_kind(w, pick_kind(w, KINDS_WORD));
    struct inst *array = intern(module, SpvOpTypeArray, NULL,
                                ARGS(ID(element), ID(constant_uint32(module, w->invocations))));
    struct demand holds = any_value(one_in(w->cx, 2));
    struct place all = {add_listed_variable(module, SpvStorageClassWorkgroup, array), holds,
                        .is_read_only = true};
    struct inst *pointer_type = type_pointer(module, SpvStorageClassWorkgroup, element);
    struct place own = {
        build(&w->b, SpvOpAccessChain, pointer_type, ID(all.home), ID(write_invocation_index(w))),
        holds};
    do {
        build_store(&w->b, own.home, write_value(w, element, holds, DEPTH_OPERATION));
        write_round(w, own, all);
    } while (writer_has_room(w) && one_in(w->cx, 3));
    return true;
}

const struct step step_add_shared_memory = {
    .summary = "Has invocations write shared memory, meet at barriers, and read or update each "
               "other's part.",
    .weight = 7,
    STATEMENT(add_shared_memory),
};
