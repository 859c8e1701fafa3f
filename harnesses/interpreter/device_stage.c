/* One vertex, or one pixel of a triangle whose vertices all have the same outputs. */
#include "harnesses/interpreter/device.h"
#include "harnesses/interpreter/locations.h"
#include "harnesses/interpreter/operations/rules.h"

#include <math.h>

/* Vulkan gives interpolation no precision. These are far wider than a weighted sum needs. */
static const double single_error = 0x1p-16, half_error = 0x1p-7;

static struct interval around(double value)
{
    return (struct interval){value, value};
}

struct scalar device_float(struct machine *m, const struct type *type, double nominal,
                           struct interval bounds, double relative, double absolute)
{
    struct float_mode mode = float_mode_of(m, type);
    mode.keeps_denormals = false;
    double error = fmax(fabs(bounds.low), fabs(bounds.high)) * relative + absolute;
    return scalar_of(
        &mode,
        real_within(&mode, nominal, (struct interval){bounds.low - error, bounds.high + error}));
}

struct scalar device_moved(struct machine *m, const struct type *type, struct scalar scalar)
{
    if (!type_is_float(type) || scalar.certainty > VALUE_BOUNDED)
        return scalar;
    struct float_mode mode = float_mode_of(m, type);
    mode.keeps_denormals = false;
    return scalar_of(&mode, real_of(&mode, &scalar));
}

static struct scalar interpolated(struct machine *m, const struct variable *variable,
                                  const struct type *type, double value)
{
    bool is_half = type->width == 16 || variable->is_relaxed || variable->type->has_relaxed_member;
    const struct float_format *format = float_format(is_half ? 16 : 32);
    if (!(fabs(value) < format->max / 16))
        return unknown(m, float_encode(float_format(type->width), value));
    return device_float(m, type, value, around(value), is_half ? half_error : single_error,
                        value == 0 ? 0 : 4 * format->min_normal);
}

static struct scalar built_in(struct machine *m, const struct variable *variable, uint32_t index)
{
    const struct type *type = type_at(variable->type, index);
    const double frag_coord[] = {0.5 + (m->helper & 1), 0.5 + (m->helper >> 1), 0.5, 1};
    switch (variable->binding) {
    case SpvBuiltInFragCoord:
        require(m, index < 4 && type_is_float(type));
        return index < 2 ? exact(float_encode(float_format(type->width), frag_coord[index]))
                         : interpolated(m, variable, type, frag_coord[index]);
    case SpvBuiltInVertexIndex:
    case SpvBuiltInBaseVertex:
        return exact(drawn_built_in(m->launch->set, SpvBuiltInVertexIndex));
    case SpvBuiltInInstanceIndex:
    case SpvBuiltInBaseInstance:
        return exact(drawn_built_in(m->launch->set, SpvBuiltInInstanceIndex));
    case SpvBuiltInFrontFacing:
        return exact(drawn_built_in(m->launch->set, SpvBuiltInFrontFacing));
    case SpvBuiltInHelperInvocation:
        return exact(m->helper != 0);
    case SpvBuiltInSampleMask:
        return m->helper || index ? unknown(m, 0) : exact(1);
    case SpvBuiltInSampleId:
    case SpvBuiltInPrimitiveId:
    case SpvBuiltInLayer:
    case SpvBuiltInViewportIndex:
    case SpvBuiltInViewIndex:
    case SpvBuiltInDeviceIndex:
    case SpvBuiltInDrawIndex:
        return exact(0);
    default:
        return unknown(m, 0);
    }
}

struct scalar device_input(struct machine *m, const struct variable *variable, uint32_t index)
{
    const struct type *type = type_at(variable->type, index);
    require(m, type->width);
    if (variable->set == SET_BUILT_INS)
        return built_in(m, variable, index);
    if (variable->is_uninterpolated)
        return unknown(m, 0);
    uint64_t bits = stage_input_bits(m->launch->set, variable, index);
    if (m->program->stage == SpvExecutionModelFragment && type_is_float(type) && !variable->is_flat)
        return interpolated(m, variable, type, float_decode(float_format(type->width), bits));
    return device_moved(m, type, exact(bits));
}

struct output_store {
    struct machine *m;
    struct region *region;
    const struct scalar *scalars;
    bool may_be_masked;
};

static void store_output(void *context, struct stage_scalar at)
{
    struct output_store *store = context;
    struct machine *m = store->m;
    struct place place = {store->region, at.offset};
    struct scalar value = store->scalars[at.index];
    if (!place_holds(place, scalar_bytes(at.type)))
        stop(m, STATUS_UNSUPPORTED, "its location is too high");
    memory_poke(m, place, scalar_bytes(at.type),
                store->may_be_masked ? unknown(m, value.bits) : device_moved(m, at.type, value));
}

static struct scalar sample_mask(const struct machine *m)
{
    foreach_used_variable (variable, m->program)
        if (variable->storage == SpvStorageClassOutput && variable->set == SET_BUILT_INS &&
            variable->binding == SpvBuiltInSampleMask && variable->type->size)
            return m->self->registers[variable->slot];
    return exact(1);
}

void device_store_outputs(struct machine *m)
{
    const struct buffer *outputs = launch_buffer(m->launch, SET_LOCATIONS, 0, 0);
    struct scalar mask = sample_mask(m);
    m->outcome.discarded |= mask.certainty == VALUE_EXACT && !(mask.bits & 1);
    if (!outputs || m->outcome.discarded)
        return;
    struct instruction declaration = {0};
    m->current = &declaration;
    foreach_used_variable (variable, m->program) {
        if (variable->storage != SpvStorageClassOutput || is_second_source(variable))
            continue;
        struct scalar *scalars = m->self->registers + variable->slot;
        declaration.cause = variable->cause;
        relax(m, variable->type, scalars, variable->is_relaxed);
        visit_locations(m->program, variable, store_output,
                        &(struct output_store){m,
                                               &m->outcome.regions[outputs - m->launch->buffers.at],
                                               scalars, mask.certainty != VALUE_EXACT});
    }
    m->current = NULL;
}

bool device_helpers_differ(const struct machine *m)
{
    return m->program->tells_pixels_apart || m->has_written;
}

/* Neighbours that cannot differ have values within the same bounds. */
void device_derivative(struct machine *m)
{
    const struct type *type = m->current->result.type;
    bool is_flat = m->program->stage == SpvExecutionModelFragment && !device_helpers_differ(m);
    for (uint32_t i = 0; i < type->size; i++) {
        struct float_mode mode = float_mode_of(m, type);
        struct real operand = real_of(&mode, &argument(m, 0, type->size)[i]);
        struct real change = real_subtract(&mode, operand, operand);
        struct scalar *value = &result(m, type->size)[i];
        if (is_flat && real_is_known(change))
            *value = device_float(m, type, 0, real_bounds(change), 2, 0);
        else
            *value = unknown(m, 0);
    }
}

static bool is_within_pixel(struct machine *m)
{
    if (m->current->op == GLSL(InterpolateAtCentroid))
        return true;
    const struct type *type = argument_type(m, 1);
    const struct scalar *where = argument(m, 1, type->size);
    if (!type_is_float(type))
        return where->certainty == VALUE_EXACT && !where->bits;
    for (uint32_t i = 0; i < type->size; i++) {
        if (where[i].certainty > VALUE_BOUNDED)
            return false;
        struct interval bounds = scalar_bounds(&where[i], type->width);
        if (!(bounds.low >= -0.5 && bounds.high <= 0.4375))
            return false;
    }
    return true;
}

void device_interpolate(struct machine *m)
{
    uint32_t size = m->current->result.size;
    load_through(m, 0, result(m, size), size);
    if (!is_within_pixel(m))
        fill_scalars(result(m, size), unknown(m, 0), size);
}
