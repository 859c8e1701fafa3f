/* Writes the instructions that move scalars about without computing with them. */
#include "mutator/steps/writing/expressions.h"

enum {
    MOST_PATH = 8,
    MOST_MEMBERS = 16,
    MOST_LOOKS = 12,
    TRIES = 6
};

struct request {
    struct inst *type;
    struct demand demand;
    uint32_t depth; /* of the operands */
};

static struct inst *write_main(struct writer *w, struct request r, struct inst *type)
{
    return write_value(w, type, r.demand, r.depth);
}

static struct inst *write_side(struct writer *w, struct request r, struct inst *type)
{
    return write_value(w, type, r.demand, pick_side_depth(w, r.depth + 1));
}

/* A vector may also be made of shorter ones. */
static struct inst *construct(struct writer *w, struct request r)
{
    uint32_t count = type_member_count(r.type);
    if (!count || count > MOST_MEMBERS)
        return NULL;
    struct args members = args_new(w->module, count);
    uint32_t main = pick_below(w->cx, count);
    for (uint32_t i = 0, lanes; i < count; i += lanes) {
        bool may_be_vector = type_is_vector(r.type) && count > 2 && i + 2 <= count;
        lanes = may_be_vector && one_in(w->cx, 3) ? 2 : 1;
        struct inst *member = type_vector(w->module, type_member(r.type, i), lanes);
        args_add(&members, ID(i <= main && main < i + lanes ? write_main(w, r, member)
                                                            : write_side(w, r, member)));
    }
    return write_pure(w, SpvOpCompositeConstruct, r.type, members);
}

/* Every member is inserted, so nothing of the OpUndef is left. */
static struct inst *fill_in(struct writer *w, struct request r)
{
    uint32_t count = type_member_count(r.type);
    if (!count || count > 4)
        return NULL;
    struct inst *whole = intern(w->module, SpvOpUndef, r.type, NO_ARGS);
    uint32_t first = pick_below(w->cx, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = (first + i) % count;
        struct inst *type = type_member(r.type, index);
        whole =
            build_insert(&w->b, whole, index, i ? write_side(w, r, type) : write_main(w, r, type));
    }
    return whole;
}

static struct inst *insert(struct writer *w, struct request r)
{
    if (!type_member_count(r.type))
        return NULL;
    struct args args = args_new(w->module, 2 + MOST_PATH);
    args.count = 2;
    struct inst *part = r.type;
    do {
        /* Few places, so that the inserts and extracts of a chain often meet. */
        uint32_t count = type_member_count(part);
        uint32_t index = pick_below(w->cx, count > 2 && one_in(w->cx, 2) ? 2 : count);
        args_add(&args, LITERAL(index));
        part = type_member(part, index);
    } while (type_member_count(part) && args.count < 2 + MOST_PATH && one_in(w->cx, 2));
    bool goes_through_part = one_in(w->cx, 3);
    args.at[1] = ID(goes_through_part ? write_side(w, r, r.type) : write_main(w, r, r.type));
    args.at[0] = ID(goes_through_part ? write_main(w, r, part) : write_side(w, r, part));
    return write_pure(w, SpvOpCompositeInsert, r.type, args);
}

static struct inst *pick_scoped_whole(struct writer *w, struct request r)
{
    for (uint32_t i = w->values.count; i-- && i + MOST_LOOKS > w->values.count;) {
        const struct scoped_value *scoped = &w->values.at[i];
        if (scoped->value->type != r.type && type_holds(scoped->value->type, r.type) &&
            demand_is_met(r.demand, scoped->known) && one_in(w->cx, 3))
            return scoped->value;
    }
    return NULL;
}

static struct inst *extract(struct writer *w, struct request r)
{
    struct inst *whole = pick_scoped_whole(w, r);
    struct inst *type = whole ? whole->type : pick_type_holding(w, r.type);
    if (!type)
        return NULL;
    struct args args = args_new(w->module, 1 + MAX_PLAIN_SIZE);
    args_add(&args, ID(whole ? whole : write_main(w, r, type)));
    while (type != r.type) {
        uint32_t index = pick_member_holding(w, type, r.type);
        type = type_member(type, index);
        args_add(&args, LITERAL(index));
        if (type != r.type && one_in(w->cx, 4)) {
            args.at[0] = ID(write_pure(w, SpvOpCompositeExtract, type, args));
            args.count = 1;
        }
    }
    return write_pure(w, SpvOpCompositeExtract, r.type, args);
}

static struct inst *pick_vector_like(struct writer *w, struct inst *type)
{
    return type_vector(w->module, type_scalar(type), 2 + pick_below(w->cx, 3));
}

static struct inst *shuffle(struct writer *w, struct request r)
{
    if (!type_is_vector(r.type))
        return NULL;
    struct args args = args_new(w->module, 2 + type_lanes(r.type));
    struct inst *main = write_main(w, r, pick_vector_like(w, r.type));
    struct inst *other = one_in(w->cx, 3) ? main : write_side(w, r, pick_vector_like(w, r.type));
    bool is_first = one_in(w->cx, 2);
    args_add(&args, ID(is_first ? main : other));
    args_add(&args, ID(is_first ? other : main));
    for (uint32_t i = 0; i < type_lanes(r.type); i++)
        args_add(&args,
                 LITERAL(pick_below(w->cx, type_lanes(main->type) + type_lanes(other->type))));
    return write_pure(w, SpvOpVectorShuffle, r.type, args);
}

static struct inst *move_by_lane(struct writer *w, struct request r)
{
    if (r.demand.is_uniform || !type_is_scalar(type_scalar(r.type)))
        return NULL;
    bool inserts = type_is_vector(r.type);
    struct inst *vector = write_main(w, r, inserts ? r.type : pick_vector_like(w, r.type));
    struct inst *index = write_index(w, type_lanes(vector->type));
    if (!inserts)
        return build(&w->b, SpvOpVectorExtractDynamic, r.type, ID(vector), ID(index));
    struct inst *lane = write_side(w, r, type_scalar(r.type));
    return build(&w->b, SpvOpVectorInsertDynamic, r.type, ID(vector), ID(lane), ID(index));
}

static struct inst *copy(struct writer *w, struct request r)
{
    if (!type_is_aggregate(r.type) || w->module->version < SPIRV_VERSION(1, 4))
        return build(&w->b, SpvOpCopyObject, r.type, ID(write_main(w, r, r.type)));
    struct inst *twin = pick_twin_type(w->cx, r.type);
    return build(&w->b, SpvOpCopyLogical, r.type, ID(write_main(w, r, twin)));
}

/* One condition for a whole composite. */
static struct inst *select_whole(struct writer *w, struct request r)
{
    if (type_is_scalar(r.type) || w->module->version < SPIRV_VERSION(1, 4))
        return NULL;
    struct inst *condition = write_side(w, r, type_bool(w->module));
    struct inst *chosen = write_main(w, r, r.type);
    return build(&w->b, SpvOpSelect, r.type, ID(condition), ID(chosen),
                 ID(write_side(w, r, r.type)));
}

/* A scalar or vector of one of `kinds` with as many bits; NULL if the pick has no such length. */
static struct inst *pick_same_size(struct writer *w, struct inst *type, uint32_t kinds)
{
    enum scalar_kind kind = pick_kind(w, kinds);
    uint32_t bits = type_width(type) * type_lanes(type);
    uint32_t lanes = bits / kind_width(kind);
    bool fits = lanes >= 1 && lanes <= 4 && lanes * kind_width(kind) == bits &&
                (lanes % type_lanes(type) == 0 || type_lanes(type) % lanes == 0);
    return fits && kind != kind_of(type_scalar(type)) ? type_of_shape(w, kind, lanes, 1) : NULL;
}

/* Bits of a float are exact only if it is no zero, and most bits are no use as a float. */
static struct inst *bitcast(struct writer *w, struct request r)
{
    bool gives_floats = type_is_made_of(r.type, SpvOpTypeFloat);
    if (gives_floats ? r.demand.is_sure : !type_is_made_of(r.type, SpvOpTypeInt))
        return NULL;
    struct inst *other =
        pick_same_size(w, r.type, gives_floats || !one_in(w->cx, 3) ? KINDS_INT : KINDS_FLOAT);
    if (!other)
        return NULL;
    struct inst *floats = gives_floats ? r.type : other;
    struct inst *value;
    if (!type_is_made_of(floats, SpvOpTypeFloat)) {
        value = write_main(w, r, other);
    } else if (gives_floats && type_width(other) == type_width(floats) && one_in(w->cx, 2)) {
        struct inst *like =
            constant_float(w->module, type_scalar(floats), pick_below(w->cx, 16) - 7.5);
        value = constant_splat(w->module, other, literal_bits(like));
    } else {
        r.demand.is_sure = true;
        r.demand = demand_for_operand(r.demand, floats, GUARD_ABOVE_ZERO, floats, 0);
        value = write_main(w, r, floats);
        value = gives_floats ? build(&w->b, SpvOpBitcast, other, ID(value)) : value;
    }
    return build(&w->b, SpvOpBitcast, r.type, ID(value));
}

struct inst *write_move(struct writer *w, struct inst *type, struct demand demand, uint32_t depth)
{
    static struct inst *(*const forms[])(struct writer *, struct request) = {
        construct, construct,    construct, insert,  insert,  insert,       insert,
        extract,   extract,      extract,   extract, shuffle, shuffle,      shuffle,
        fill_in,   move_by_lane, copy,      bitcast, bitcast, select_whole,
    };
    struct inst *value = NULL;
    for (uint32_t tries = 0; !value && tries < TRIES; tries++)
        value = pick_from(w->cx, forms)(w, (struct request){type, demand, depth - 1});
    return value;
}
