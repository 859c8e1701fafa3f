#include "mutator/steps/writing/types.h"

enum {
    NEW_KIND_ONE_IN = 24, /* steps; each capability rules out some devices */
    MOST_SIZE = 40,       /* scalars and composites */
    MOST_MEMBERS = 16,
};

static const struct kind {
    SpvOp op;
    uint32_t width, is_signed, capability;
} kinds_table[KIND_COUNT] = {
    [KIND_BOOL] = {SpvOpTypeBool},
    [KIND_U8] = {SpvOpTypeInt, 8, 0, SpvCapabilityInt8},
    [KIND_S8] = {SpvOpTypeInt, 8, 1, SpvCapabilityInt8},
    [KIND_U16] = {SpvOpTypeInt, 16, 0, SpvCapabilityInt16},
    [KIND_S16] = {SpvOpTypeInt, 16, 1, SpvCapabilityInt16},
    [KIND_U32] = {SpvOpTypeInt, 32, 0},
    [KIND_S32] = {SpvOpTypeInt, 32, 1},
    [KIND_U64] = {SpvOpTypeInt, 64, 0, SpvCapabilityInt64},
    [KIND_S64] = {SpvOpTypeInt, 64, 1, SpvCapabilityInt64},
    [KIND_F16] = {SpvOpTypeFloat, 16, 0, SpvCapabilityFloat16},
    [KIND_F32] = {SpvOpTypeFloat, 32},
    [KIND_F64] = {SpvOpTypeFloat, 64, 0, SpvCapabilityFloat64},
};

enum scalar_kind kind_of(const struct inst *scalar)
{
    if (!type_is_scalar(scalar))
        return KIND_COUNT;
    if (scalar->op == SpvOpTypeBool)
        return KIND_BOOL;
    uint32_t doublings = (uint32_t)__builtin_ctz(scalar->words[0] / 8);
    return scalar->op == SpvOpTypeInt ? KIND_U8 + 2 * doublings + (scalar->words[1] != 0)
                                      : KIND_F16 + doublings - 1;
}

uint16_t pick_kinds(struct step_context *cx)
{
    uint32_t added = 0;
    if (one_in(cx, NEW_KIND_ONE_IN))
        added = pick_from(cx, kinds_table).capability;
    uint16_t kinds = 0;
    for (uint32_t kind = 0; kind < KIND_COUNT; kind++) {
        uint32_t capability = kinds_table[kind].capability;
        if (!capability || module_has_capability(cx->module, capability) ||
            (capability == added && may_require(cx, (struct requirement){capability})))
            kinds |= (uint16_t)(1U << kind);
    }
    return kinds;
}

enum scalar_kind pick_kind(struct writer *w, uint32_t kinds)
{
    kinds &= w->habits.kinds;
    for (uint32_t skipped = pick_below(w->cx, (uint32_t)__builtin_popcount(kinds)); skipped--;)
        kinds &= kinds - 1;
    return kinds ? (enum scalar_kind)__builtin_ctz(kinds) : KIND_COUNT;
}

struct inst *type_of_kind(struct writer *w, enum scalar_kind kind)
{
    const struct kind *row = &kinds_table[kind];
    if (w->scalars[kind])
        return w->scalars[kind];
    require(w->module, (struct requirement){row->capability});
    struct args args = ARGS(LITERAL(row->width), LITERAL(row->is_signed));
    args.count = row->op == SpvOpTypeInt ? 2 : row->op == SpvOpTypeFloat;
    return w->scalars[kind] = intern(w->module, row->op, NULL, args);
}

struct inst *type_of_shape(struct writer *w, enum scalar_kind kind, uint32_t rows, uint32_t columns)
{
    struct inst *column = type_vector(w->module, type_of_kind(w, kind), rows);
    return columns == 1
               ? column
               : intern(w->module, SpvOpTypeMatrix, NULL, ARGS(ID(column), LITERAL(columns)));
}

struct inst *pick_numeric_type(struct writer *w, uint32_t kinds)
{
    /* Floats have fewer kinds than integers, and as many rules. */
    uint32_t class = one_in(w->cx, 10) ? KINDS_BOOL : one_in(w->cx, 2) ? KINDS_INT : KINDS_FLOAT;
    enum scalar_kind kind = pick_kind(w, kinds & class & w->habits.kinds ? kinds & class : kinds);
    bool is_vector = pick_below(w->cx, 10) < w->habits.vectors;
    return type_of_shape(w, kind, is_vector ? 2 + pick_below(w->cx, 3) : 1, 1);
}

struct inst *pick_type_holding(struct writer *w, struct inst *member)
{
    if (member->plain_size * 2 > MOST_SIZE)
        return NULL;
    struct inst *type = pick_composite_type(w->cx, member, &(uint32_t){0});
    struct inst *outer = type->plain_size * 4 <= MOST_SIZE && one_in(w->cx, 3)
                             ? pick_composite_type(w->cx, type, &(uint32_t){0})
                             : NULL;
    return outer ? outer : type;
}

struct inst *pick_type(struct writer *w)
{
    if (w->values.count && one_in(w->cx, 2)) {
        struct inst *type = w->values.at[pick_below(w->cx, w->values.count)].value->type;
        if (type->plain_size <= MOST_SIZE)
            return type;
    }
    struct inst *type = pick_numeric_type(w, KINDS_ALL);
    if (pick_below(w->cx, 24) > w->habits.composites)
        return type;
    return pick_type_holding(w, type);
}

bool type_holds(const struct inst *type, const struct inst *part)
{
    if (type == part)
        return true;
    /* Whatever is plain is small, and the writer has declared the rest. */
    if (type_is_plain(type) && type->plain_size <= part->plain_size)
        return false;
    uint32_t count = type->op == SpvOpTypeStruct ? type->word_count : type_member(type, 0) != NULL;
    for (uint32_t i = 0; i < count && i < MOST_MEMBERS; i++)
        if (type_holds(type_member(type, i), part))
            return true;
    return false;
}

uint32_t pick_member_holding(struct writer *w, const struct inst *type, const struct inst *part)
{
    uint32_t count = type_member_count(type);
    uint32_t index = pick_below(w->cx, count);
    while (!type_holds(type_member(type, index), part))
        index = (index + 1) % count;
    return index;
}

uint32_t kind_width(enum scalar_kind kind)
{
    return kinds_table[kind].width;
}
