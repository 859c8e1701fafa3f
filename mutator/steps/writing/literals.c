#include "mutator/steps/writing/literals.h"

#include "mutator/steps/constants/expressions.h"

enum {
    EXTREME_ONE_IN = 48,
    MOST_ANNOTATIONS = 256,
    FIRST_SPEC_ID = 100,
};

static uint64_t pick_within(struct writer *w, uint32_t width, struct range_of_integers range)
{
    /* A folder has rules for constants that are equal, opposite or next to each other. */
    const uint64_t related[] = {w->last_integer, 0 - w->last_integer, w->last_integer + 1,
                                ~w->last_integer};
    uint64_t bits = one_in(w->cx, 6) ? pick_from(w->cx, related) : pick_integer(w->cx, width);
    if (one_in(w->cx, 4))
        bits = pick_below(w->cx, 24) - (uint64_t)8;
    if (!range_contains(range, (struct range_of_integers){bits, 0}, width)) {
        const uint64_t offsets[] = {0, range.span, random_bits(&w->cx->random) % (range.span + 1),
                                    bits % 8 % (range.span + 1)};
        bits = range.first + pick_from(w->cx, offsets);
    }
    return w->last_integer = bits & low_bits(width);
}

/* A multiple of 2^-grain, at most 2^top. */
static double pick_coarse(struct writer *w, int top, int grain)
{
    uint32_t one = 1U << grain;
    uint32_t most = one << top;
    uint32_t power = 1U << pick_below(w->cx, (uint32_t)(top + grain) + 1);
    uint32_t whole = one * pick_below(w->cx, 8);
    const uint32_t units[] = {
        0, one, one, 2 * one, power, whole, whole + one / 2, pick_below(w->cx, most + 1)};
    uint32_t count = pick_from(w->cx, units);
    double size = (double)(count < most ? count : most) / one;
    return count && one_in(w->cx, 3) ? -size : size;
}

static double pick_bounded(struct writer *w, uint32_t width, struct demand demand)
{
    const double most_half = 65504;
    double low = width == 16 && demand.low < -most_half ? -most_half : demand.low;
    double high = width == 16 && demand.high > most_half ? most_half : demand.high;
    double value = pick_coarse(w, demand.top, demand.grain);
    const double ends[] = {low, high, high / 2 > low ? high / 2 : low};
    if (value < low || value > high || one_in(w->cx, 6))
        value = -value >= low && -value <= high ? -value : pick_from(w->cx, ends);
    return demand.is_any_sign && one_in(w->cx, 4) ? -value : value;
}

/* What no device need compute with, and no compiler may crash on. */
static uint64_t pick_extreme(struct writer *w, uint32_t width)
{
    uint32_t fraction_bits = width == 16 ? 10 : width == 32 ? 23 : 52;
    uint64_t sign = (uint64_t)1 << (width - 1);
    uint64_t infinity = sign - 1 - low_bits(fraction_bits);
    const uint64_t extremes[] = {
        sign, 1, low_bits(fraction_bits) + 1, infinity - 1, infinity, sign | infinity, sign - 1};
    return pick_from(w->cx, extremes);
}

static struct inst *pick_scalar(struct writer *w, struct inst *type, struct demand demand)
{
    if (type->op == SpvOpTypeBool)
        return constant_splat(w->module, type, pick_below(w->cx, 2));
    uint32_t width = type_width(type);
    if (type->op == SpvOpTypeInt)
        return constant_splat(w->module, type, pick_within(w, width, demand.range));
    demand = demand_at_width(demand, width);
    if (demand.is_bounded)
        return constant_float(w->module, type, pick_bounded(w, width, demand));
    if (!demand.is_sure && one_in(w->cx, EXTREME_ONE_IN))
        return constant_splat(w->module, type, pick_extreme(w, width));
    static const double rounded[] = {0.1, 1.0 / 3, 3.141592653589793, -0.7, 2.718281828459045};
    return constant_float(w->module, type,
                          !demand.is_sure && one_in(w->cx, 8)
                              ? pick_from(w->cx, rounded)
                              : pick_coarse(w, demand.top, demand.grain));
}

static bool allows_zero(struct inst *type, struct demand demand)
{
    if (demand.is_bounded)
        return demand.low <= 0 && demand.high >= 0;
    return !type_is_made_of(type, SpvOpTypeInt) ||
           range_contains(demand.range, (struct range_of_integers){0, 0}, type_width(type));
}

struct inst *pick_literal(struct writer *w, struct inst *type, struct demand demand)
{
    bool is_scalar = type_is_scalar(type);
    bool is_too_large = !is_scalar && !type_is_vector(type) && !writer_has_room(w);
    if (allows_zero(type, demand) && (is_too_large || one_in(w->cx, is_scalar ? 24 : 8)))
        return constant_null(w->module, type);
    if (is_scalar)
        return pick_scalar(w, type, demand);

    uint32_t count = type_member_count(type);
    bool repeats = type->op != SpvOpTypeStruct && (count > 8 || one_in(w->cx, 3));
    struct args members = args_new(w->module, count);
    for (uint32_t i = 0; i < count; i++)
        args_add(&members,
                 i && repeats ? members.at[0] : ID(pick_literal(w, type_member(type, i), demand)));
    return intern(w->module, SpvOpConstantComposite, type, members);
}

/* NO_LITERAL if there are too many annotations to tell. */
static uint32_t free_spec_id(const struct module *module)
{
    uint32_t id = FIRST_SPEC_ID;
    uint32_t looked = 0;
    for (const struct inst *inst = module->section_last[SECTION_ANNOTATIONS];
         inst && inst->section == SECTION_ANNOTATIONS; inst = inst->prev) {
        if (++looked > MOST_ANNOTATIONS)
            return NO_LITERAL;
        if (inst->op == SpvOpDecorate && inst->word_count == 3 &&
            inst->words[1] == SpvDecorationSpecId && inst->words[2] >= id)
            id = inst->words[2] < UINT16_MAX ? inst->words[2] + 1 : NO_LITERAL;
    }
    return id;
}

struct inst *specialize_literal(struct writer *w, struct inst *literal, struct demand demand)
{
    struct module *module = w->module;
    if (literal->op == SpvOpConstantNull)
        return literal;
    if (literal->op == SpvOpConstantComposite) {
        struct args members = args_of(module, literal, 0);
        struct arg *member = &members.at[pick_below(w->cx, members.count)];
        member->value = specialize_literal(w, member->value, demand);
        return declare_anew(module, SpvOpSpecConstantComposite, literal->type, members);
    }
    struct inst *spec = declare_spec_like(module, literal);
    bool may_vary = literal->type->op == SpvOpTypeFloat ? !demand.is_sure && !demand.is_bounded
                                                        : demand.range.span == UINT64_MAX;
    uint32_t id = may_vary && !one_in(w->cx, 3) ? free_spec_id(module) : NO_LITERAL;
    if (id != NO_LITERAL)
        add_literal_decoration(module, spec, SpvDecorationSpecId, id);
    return spec;
}
