#include "harnesses/interpreter/machine.h"

void machine_guard(struct machine *m, void (*work)(struct machine *m))
{
    jmp_buf *outer = m->arena->out_of_memory;
    m->arena->out_of_memory = &m->escape;
    m->outcome.ending = (struct ending){STATUS_LIMIT, "it needs too much memory"};
    if (!setjmp(m->escape)) {
        work(m);
        m->outcome.ending = (struct ending){STATUS_DEFINED, ""};
    }
    m->arena->out_of_memory = outer;
}

void stop(struct machine *m, enum status status, const char *why)
{
    m->outcome.ending.status = status;
    m->outcome.ending.why = why;
    m->outcome.ending.cause = m->current ? m->current->cause : 0;
    longjmp(m->escape, 1);
}

void stop_malformed(struct machine *m)
{
    stop(m, STATUS_UNSUPPORTED, "it has operands or types that the interpreter does not know");
}

void *machine_alloc(struct machine *m, uint64_t count, size_t size)
{
    if (count > MAX_MEMORY || (m->memory_used += count * size) > MAX_MEMORY)
        stop(m, STATUS_LIMIT, "it needs too much memory");
    return arena_alloc(m->arena, count * size);
}

void *machine_zeroed(struct machine *m, uint64_t count, size_t size)
{
    return memset(machine_alloc(m, count, size), 0, count * size);
}

void fill_scalars(struct scalar *to, struct scalar value, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        to[i] = value;
}

struct scalar misbehave(struct machine *m, const char *why)
{
    if (!m->launch->lenient)
        stop(m, STATUS_UNDEFINED_BEHAVIOUR, why);
    return undefined(m);
}

uint64_t decide_doubtful(struct machine *m, const struct scalar *scalar, const char *why)
{
    bool is_undefined = scalar->certainty == VALUE_UNDEFINED;
    if (is_undefined && m->launch->lenient)
        return scalar->bits;
    m->outcome.ending.origin = scalar->cause;
    stop(m, is_undefined ? STATUS_UNDEFINED_BEHAVIOUR : STATUS_UNCERTAIN, why);
}

static struct float_mode plain_mode(struct machine *m, uint32_t width)
{
    struct float_mode mode = m->program->float_modes[float_format(width) - float_formats];
    mode.cause = m->current->cause;
    return mode;
}

static void relax_mode(struct float_mode *mode)
{
    mode->working = float_format(16);
    mode->keeps_denormals = false;
}

struct float_mode float_mode_of(struct machine *m, const struct type *type)
{
    require(m, type_is_float(type));
    const struct instruction *ins = m->current;
    struct float_mode mode = plain_mode(m, type->width);
    mode.precise = ins->precise;
    if (ins->rounding != ROUND_EITHER_WAY)
        mode.rounding = ins->rounding;
    if (ins->result.relaxed && type->width == 32)
        relax_mode(&mode);
    return mode;
}

void enter_type(struct machine *m, const struct type *type, struct scalar *scalar)
{
    if (type->op == SpvOpTypeFloat) {
        struct float_mode mode = plain_mode(m, type->width);
        enter_float(&mode, scalar);
    } else if (type->op == SpvOpTypePointer) {
        struct scalar address = exact(scalar->bits);
        inherit_doubt(&address, scalar);
        address.pointer = (struct pointer){0};
        *scalar = address;
    } else if (type->op == SpvOpTypeBool) {
        scalar->bits = scalar->bits != 0;
    }
}

static void relax_scalar(struct machine *m, const struct type *type, struct scalar *scalar)
{
    if (type->op == SpvOpTypePointer) {
        scalar->pointer.relaxed = true;
    } else if (type->width != 32 || scalar->certainty > VALUE_BOUNDED) {
        return;
    } else if (type->op == SpvOpTypeInt) {
        bool fits = type->is_signed ? sign_extend(scalar->bits, 16) == sign_extend(scalar->bits, 32)
                                    : scalar->bits <= UINT16_MAX;
        if (!fits || scalar->certainty != VALUE_EXACT)
            *scalar = unknown(m, scalar->bits);
    } else if (scalar->working_width != 16) {
        struct float_mode mode = plain_mode(m, 32);
        struct real real = real_of(&mode, scalar);
        relax_mode(&mode);
        *scalar = scalar_of(&mode, real_convert(&mode, real));
    }
}

void relax(struct machine *m, const struct type *type, struct scalar *scalars, bool whole)
{
    if (m->program->nominal || (!whole && !type->has_relaxed_member) || !type->size)
        return;
    if (!type_is_composite(type)) {
        relax_scalar(m, type, scalars);
        return;
    }
    spend(m, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        relax(m, member_type(type, i), scalars + member_first(type, i),
              whole || (type->op == SpvOpTypeStruct && type->members[i].relaxed));
}

uint64_t input_for_type(struct input_set set, struct input_place place, const struct type *type)
{
    return type_is_float(type) ? input_float(set, place, type->width)
                               : input_integer(set, place, type->width) & low_bits(type->width);
}
