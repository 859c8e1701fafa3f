/* Lays out a program's buffers, and fills them from a set of inputs. */
#include "harnesses/interpreter/locations.h"
#include "harnesses/interpreter/memory.h"

enum {
    RUNTIME_BYTES = 1024,  /* the least that a buffer with a runtime array has */
    RUNTIME_ELEMENTS = 16, /* likewise its elements; but it has one for each invocation */
    FEW_DESCRIPTORS = 4,   /* in an array of no stated length */
    MANY_DESCRIPTORS = 128,
    MAX_ADDRESSED = 32,
    MAX_BUFFER_BYTES = 64 << 20,
};

struct filler {
    struct walk walk;
    struct machine m;
    struct launch *launch;
    struct buffer buffer; /* the one being filled */
    const struct type *pointees[MAX_ADDRESSED];
    uint32_t addressed_count;
};

/* Nothing writes a launch's bytes. */
const struct buffer known_buffer = {BUFFER_UNIFORM,         KNOWN_SET,         KNOWN_BINDING, 0,
                                    (uint8_t *)known_words, sizeof known_words};

struct buffer *launch_buffer(const struct launch *launch, uint32_t set, uint32_t binding,
                             uint32_t element)
{
    for (uint32_t i = 0; i < launch->buffers.count; i++) {
        struct buffer *buffer = &launch->buffers.at[i];
        if (buffer->set == set && buffer->binding == binding && buffer->element == element)
            return buffer;
    }
    return NULL;
}

const struct buffer *launch_first_alias(const struct launch *launch, const struct buffer *buffer)
{
    const struct buffer *first = launch->buffers.at;
    while (first != buffer && (first->bytes != buffer->bytes || first->size != buffer->size ||
                               first->kind == BUFFER_PUSH_CONSTANTS))
        first++;
    return first;
}

static struct input_place place_in(const struct buffer *buffer, uint64_t index)
{
    return (struct input_place){buffer->set, buffer->binding + (buffer->element << 16),
                                (uint32_t)index};
}

/* An addressed buffer is an array of its type. */
static uint32_t size_for(struct filler *f, const struct type *type, enum buffer_kind kind)
{
    uint64_t invocations = workgroup_invocations(f->m.program);
    uint32_t elements = invocations > RUNTIME_ELEMENTS ? (uint32_t)invocations : RUNTIME_ELEMENTS;
    uint64_t size = type_extent(type, (struct matrix_layout){0}, elements);
    if (kind == BUFFER_IMAGE)
        size = IMAGE_TEXELS * TEXEL_BYTES;
    if (size < RUNTIME_BYTES &&
        (kind == BUFFER_ADDRESSED || size != type_extent(type, (struct matrix_layout){0}, 0)))
        size = RUNTIME_BYTES;
    if (size > MAX_BUFFER_BYTES)
        stop(&f->m, STATUS_LIMIT, "");
    return (uint32_t)(size + 3) / 4 * 4;
}

static struct buffer *reserve(struct filler *f, struct buffer wanted, const struct type *type)
{
    wanted.size = size_for(f, type, wanted.kind);
    spend(&f->m, f->launch->buffers.count / 8 + wanted.size / 16);
    struct buffer *buffer = launch_buffer(f->launch, wanted.set, wanted.binding, wanted.element);
    if (!buffer) {
        list_push(f->m.arena, &f->launch->buffers, wanted);
        return &f->launch->buffers.at[f->launch->buffers.count - 1];
    }
    buffer->size = wanted.size > buffer->size ? wanted.size : buffer->size;
    return buffer;
}

/* Each pointer gets a buffer of its own, until there are too many. */
static uint64_t new_address(struct filler *f, const struct type *pointee)
{
    if (f->addressed_count == MAX_ADDRESSED || pointee->op == SpvOpNop)
        return 0;
    f->pointees[f->addressed_count] = pointee;
    reserve(f, (struct buffer){BUFFER_ADDRESSED, SET_ADDRESSED, f->addressed_count++}, pointee);
    return (uint64_t)f->launch->buffers.count << ADDRESS_SHIFT;
}

/* Nothing says which integers a module takes for addresses, so in one style they all are: each
 * of 64 bits, and each aligned pair of words. */
static bool fill_as_address(struct filler *f, const struct type *type, uint64_t offset)
{
    const struct type *pointee = f->m.program->cast_pointee;
    if (!pointee || input_style(f->launch->set) != INPUTS_SMALL || type->op != SpvOpTypeInt ||
        type->width < 32 || offset % 8 || offset + 8 > f->buffer.size)
        return false;
    memcpy(f->buffer.bytes + offset, &(uint64_t){new_address(f, pointee)}, sizeof(uint64_t));
    return true;
}

static void fill_scalar(struct walk *walk, const struct type *type, uint64_t offset, bool relaxed)
{
    struct filler *f = (struct filler *)walk;
    struct input_set set = f->launch->set;
    uint32_t bytes = scalar_bytes(type);
    spend(&f->m, 1);
    if (offset + bytes > f->buffer.size || type->width < 8 || fill_as_address(f, type, offset) ||
        (type->op == SpvOpTypeInt && (bytes == 4 || input_style(set) == INPUTS_MIXED)))
        return;
    struct input_place place = place_in(&f->buffer, offset / bytes);
    uint64_t bits = type->op == SpvOpTypePointer ? new_address(f, type->element)
                                                 : input_for_type(set, place, type);
    memcpy(f->buffer.bytes + offset, &bits, bytes);
}

static uint32_t runtime_elements(const struct type *type, uint32_t size)
{
    uint64_t fixed = type_extent(type, (struct matrix_layout){0}, 0);
    uint64_t stride = type_extent(type, (struct matrix_layout){0}, 1) - fixed;
    return stride && size > fixed ? (uint32_t)((size - fixed) / stride) : 0;
}

/* Every word is an integer, unless the type has something else there. */
static void fill(struct filler *f, struct buffer *buffer, const struct type *type)
{
    if (!buffer->bytes) {
        uint32_t *words = machine_alloc(&f->m, buffer->size / 4, sizeof *words);
        for (uint32_t i = 0; i < buffer->size / 4; i++)
            words[i] = (uint32_t)input_integer(f->launch->set, place_in(buffer, i), 32);
        buffer->bytes = (uint8_t *)words;
    }
    f->buffer = *buffer;
    if (buffer->kind == BUFFER_IMAGE) {
        for (uint32_t offset = 0; offset < f->buffer.size; offset += 4)
            fill_scalar(&f->walk, type->element, offset, false);
        return;
    }
    f->walk.elements = runtime_elements(type, buffer->size);
    walk_type(&f->walk, type, 0, (struct matrix_layout){0}, false);
}

uint32_t descriptor_count(const struct variable *variable, struct input_set set)
{
    return !is_descriptor_array(variable)      ? 1
           : variable->type->count             ? variable->type->count
           : input_style(set) == INPUTS_BINARY ? MANY_DESCRIPTORS
                                               : FEW_DESCRIPTORS;
}

enum buffer_kind buffer_kind_of(const struct variable *variable)
{
    const struct type *type = descriptor_type(variable);
    return variable->storage == SpvStorageClassPushConstant                ? BUFFER_PUSH_CONSTANTS
           : type->is_storage_image                                        ? BUFFER_IMAGE
           : variable->storage == SpvStorageClassUniform && type->is_block ? BUFFER_UNIFORM
                                                                           : BUFFER_STORAGE;
}

/* Variables may share a binding, so all sizes are settled before any buffer is filled. */
static void visit_variable(struct filler *f, const struct variable *variable, bool fills)
{
    if (variable->set == KNOWN_SET && variable->binding == KNOWN_BINDING) {
        if (!launch_buffer(f->launch, KNOWN_SET, KNOWN_BINDING, 0))
            list_push(f->m.arena, &f->launch->buffers, known_buffer);
        return;
    }
    const struct type *type = descriptor_type(variable);
    uint32_t count = descriptor_count(variable, f->launch->set);
    enum buffer_kind kind = buffer_kind_of(variable);
    for (uint32_t element = 0; element < count && type->op != SpvOpNop; element++) {
        spend(&f->m, 1);
        struct buffer *buffer =
            reserve(f, (struct buffer){kind, variable->set, variable->binding, element}, type);
        if (fills)
            fill(f, buffer, type);
    }
}

static void lay_out(struct machine *m)
{
    struct filler *f = (struct filler *)((char *)m - offsetof(struct filler, m));
    for (int fills = 0; fills < 2; fills++)
        for (uint32_t i = 0; i < m->program->variables.count; i++)
            if (has_buffers(&m->program->variables.at[i]))
                visit_variable(f, &m->program->variables.at[i], fills);
    for (uint32_t i = 0; i < f->addressed_count; i++)
        fill(f, launch_buffer(f->launch, SET_ADDRESSED, i, 0), f->pointees[i]);
    if (m->program->on_device && m->program->stage != SpvExecutionModelGLCompute) {
        struct buffer outputs = {BUFFER_OUTPUTS, SET_LOCATIONS, .size = LOCATION_BLOCK_BYTES};
        outputs.bytes = memset(machine_alloc(m, outputs.size, 1), UNWRITTEN_BYTE, outputs.size);
        list_push(m->arena, &f->launch->buffers, outputs);
    }
}

struct launch launch_for(struct arena *arena, const struct program *program, struct input_set set,
                         uint64_t fuel)
{
    struct launch launch = {
        .set = set, .workgroups = {1, 1, 1}, .subgroup_size = DEFAULT_SUBGROUP_SIZE, .fuel = fuel};
    struct filler f = {.walk.visit = fill_scalar,
                       .m = {.fuel = (int64_t)fuel, .program = program, .arena = arena},
                       .launch = &launch};
    if (program->ending.status == STATUS_DEFINED)
        machine_guard(&f.m, lay_out);
    if (f.m.outcome.ending.status != STATUS_DEFINED)
        launch.fuel = launch.buffers.count = 0;
    launch.fuel_used = fuel - (uint64_t)(f.m.fuel > 0 ? f.m.fuel : 0);
    return launch;
}

void launch_round_texels(struct arena *arena, const struct program *program, struct launch *launch)
{
    foreach_used_variable (variable, program) {
        const struct type *type = descriptor_type(variable);
        struct texel_format format = texel_format(image_format_of(type));
        if (!type->is_storage_image || format.bits[0] == 32)
            continue;
        struct buffer *buffer;
        for (uint32_t i = 0; (buffer = launch_buffer(launch, variable->set, variable->binding, i));
             i++) {
            buffer->bytes = memcpy(arena_alloc(arena, buffer->size), buffer->bytes, buffer->size);
            for (uint32_t at = 0; at + TEXEL_BYTES <= buffer->size; at += TEXEL_BYTES) {
                uint8_t packed[TEXEL_BYTES];
                texel_pack(format, buffer->bytes + at, packed);
                texel_unpack(format, packed, buffer->bytes + at);
            }
        }
    }
}
