#include "mutator/steps/storage/uses.h"

enum {
    MEMBERS = 3,
    WORDS = 240
};

/* A value with no scalar in it. */
static struct inst *write_hollow(struct writer *w, struct inst *type, bool is_constant)
{
    if (one_in(w->cx, 3))
        return constant_null(w->module, type);
    is_constant |= !one_in(w->cx, type_member_count(type) ? 2 : 6);
    struct args members = args_new(w->module, type_member_count(type));
    for (uint32_t i = 0; i < type_member_count(type); i++)
        args_add(&members, ID(write_hollow(w, type_member(type, i), is_constant)));
    return is_constant ? intern(w->module, SpvOpConstantComposite, type, members)
                       : build_args(&w->b, SpvOpCompositeConstruct, type, members);
}

static struct inst *pick_hollow_type(struct writer *w)
{
    struct inst *type = intern(w->module, SpvOpTypeStruct, NULL, NO_ARGS);
    for (uint32_t depth = 0; depth < 2 && one_in(w->cx, 3); depth++)
        type = one_in(w->cx, 2) ? intern(w->module, SpvOpTypeStruct, NULL, ARGS(ID(type)))
                                : intern(w->module, SpvOpTypeArray, NULL,
                                         ARGS(ID(type), ID(constant_uint32(w->module, 2))));
    return type;
}

static bool add_empty_structs(struct writer *w)
{
    if (!storage_may_write(w, WORDS))
        return false;
    struct demand holds = any_value(one_in(w->cx, 2));
    uint32_t count = 2 + pick_below(w->cx, MEMBERS - 1);
    uint32_t full = pick_below(w->cx, count);
    uint32_t hollow = (full + 1) % count;
    struct args types = args_new(w->module, count);
    struct args values = args_new(w->module, count);
    for (uint32_t i = 0; i < count; i++) {
        struct inst *type = i == full ? pick_numeric_type(w, KINDS_ALL) : pick_hollow_type(w);
        args_add(&types, ID(type));
        args_add(&values, ID(i == full ? write_value(w, type, holds, DEPTH_OPAQUE)
                                       : write_hollow(w, type, false)));
    }
    struct inst *type = intern(w->module, SpvOpTypeStruct, NULL, types);
    struct inst *whole = build_args(&w->b, SpvOpCompositeConstruct, type, values);
    struct inst *variable =
        storage_new_variable(w, type, one_in(w->cx, 2) ? constant_null(w->module, type) : NULL);
    build_store(&w->b, variable, whole);

    struct inst *alone = storage_new_variable(w, type_member(type, hollow), NULL);
    build_store(&w->b, alone, build_extract(&w->b, whole, hollow));
    if (one_in(w->cx, 2))
        build(&w->b, SpvOpCopyMemory, NULL, ID(storage_point_to_member(w, variable, hollow)),
              ID(alone));
    if (one_in(w->cx, 2))
        storage_use(w, (struct place){storage_point_to_member(w, variable, full), holds});
    whole = build_load(&w->b, variable);
    if (one_in(w->cx, 2))
        whole = build_insert(&w->b, whole, hollow, build_load(&w->b, alone));
    observe(w, build_extract(&w->b, whole, full));
    return true;
}

const struct step step_add_empty_structs = {
    .summary = "Builds, stores and takes apart a struct some of whose members are empty.",
    .weight = 3,
    STATEMENT(add_empty_structs),
};
