#include "mutator/steps/storage/layouts.h"
#include "mutator/steps/storage/resources.h"
#include "mutator/steps/storage/uses.h"
#include "mutator/steps/writing/inputs.h"

enum {
    WORDS = 560,
    MOST_BYTES = 256,
    MOST_BYTES_OF_ALL_PARTS = 2048,
    LEAST_PUSH_BYTES = 128, /* the largest matrix */
    MOST_MEMBERS = 8,
    DEPTH = 2,
};

struct buffer {
    struct layout_rules rules;
    uint32_t descriptors; /* 0 if it is no array of them */
    bool is_written, has_twin, has_runtime_array;
    struct inst *block;
};

static bool is_push_constant(const struct inst *variable)
{
    return variable->words[0] == SpvStorageClassPushConstant;
}

static bool plan_buffer(struct writer *w, struct buffer *buffer)
{
    struct step_context *cx = w->cx;
    struct layout_rules *rules = &buffer->rules;
    *rules = (struct layout_rules){SpvStorageClassUniform, .bytes = MOST_BYTES,
                                   .members_left = 2 + pick_below(cx, MOST_MEMBERS - 1)};
    if (one_in(cx, 6) && cx->profile->limits.push_constant_bytes >= LEAST_PUSH_BYTES &&
        resource_is_absent(w->module, is_push_constant)) {
        rules->storage = SpvStorageClassPushConstant;
        rules->bytes = LEAST_PUSH_BYTES;
        return true;
    }
    if (one_in(cx, 4) && !profile_lacks(cx->profile, LACKS_DESCRIPTOR_ARRAYS))
        buffer->descriptors = 1 + pick_below(cx, 3);
    uint32_t count = buffer->descriptors ? buffer->descriptors : 1;
    if (one_in(cx, 3) || !resource_may_add(w, RESOURCE_STORAGE_BUFFER, count)) {
        rules->is_uniform_block = true;
        return resource_may_add(w, RESOURCE_UNIFORM_BUFFER, count);
    }
    if (w->module->version >= SPIRV_VERSION(1, 3))
        rules->storage = SpvStorageClassStorageBuffer;
    buffer->is_written = writer_is_in_compute(w) && !one_in(cx, 4);
    buffer->has_runtime_array = one_in(cx, 2);
    buffer->has_twin = buffer->is_written && !buffer->descriptors && one_in(cx, 4) &&
                       resource_may_add(w, RESOURCE_STORAGE_BUFFER, 2);
    if (buffer->is_written && w->invocations * MOST_BYTES > MOST_BYTES_OF_ALL_PARTS)
        rules->bytes = MOST_BYTES_OF_ALL_PARTS / w->invocations;
    return true;
}

/* Its last member then has an element for each invocation. */
static bool is_divided(const struct writer *w, const struct buffer *buffer)
{
    return buffer->is_written && w->invocations > 1;
}

static struct inst *declare_block(struct writer *w, struct buffer *buffer)
{
    struct layout_rules *rules = &buffer->rules;
    /* An array among push constants would need uniform indices. */
    bool is_push = rules->storage == SpvStorageClassPushConstant;
    struct laid_out last = {0};
    if (is_divided(w, buffer) || buffer->has_runtime_array) {
        struct laid_out element =
            one_in(w->cx, 2) ? layout_struct(w, rules, 1, NULL) : layout_pick_type(w, rules, DEPTH);
        last = layout_array(w, rules, element, buffer->has_runtime_array ? 0 : w->invocations);
    }
    struct inst *block =
        layout_struct(w, rules, is_push ? 0 : DEPTH, last.type ? &last : NULL).type;
    bool is_old_style = rules->storage == SpvStorageClassUniform && !rules->is_uniform_block;
    add_decoration(w->module, block, is_old_style ? SpvDecorationBufferBlock : SpvDecorationBlock);
    return block;
}

static void qualify(struct writer *w, const struct buffer *buffer, struct inst *variable)
{
    static const SpvDecoration qualifiers[] = {SpvDecorationRestrict, SpvDecorationAliased,
                                               SpvDecorationCoherent, SpvDecorationVolatile};
    if (!buffer->is_written)
        add_decoration(w->module, variable, SpvDecorationNonWritable);
    /* The Vulkan memory model forbids the last two. */
    uint32_t count = module_has_capability(w->module, SpvCapabilityVulkanMemoryModel) ? 2 : 4;
    if (buffer->has_twin)
        add_decoration(w->module, variable, SpvDecorationAliased);
    else if (one_in(w->cx, 2))
        add_decoration(w->module, variable, qualifiers[pick_below(w->cx, count)]);
}

static struct inst *declare_variable(struct writer *w, const struct buffer *buffer,
                                     const struct inst *twin)
{
    struct inst *type = buffer->block;
    if (buffer->rules.storage == SpvStorageClassPushConstant)
        return add_listed_variable(w->module, SpvStorageClassPushConstant, type);
    if (buffer->descriptors)
        type = intern(w->module, SpvOpTypeArray, NULL,
                      ARGS(ID(type), ID(constant_uint32(w->module, buffer->descriptors))));
    struct inst *variable = resource_declare(w, buffer->rules.storage, type, twin);
    if (!buffer->rules.is_uniform_block)
        qualify(w, buffer, variable);
    return variable;
}

static struct inst *write_descriptor_index(struct writer *w, const struct buffer *buffer)
{
    struct requirement needed = {buffer->rules.is_uniform_block
                                     ? SpvCapabilityUniformBufferArrayDynamicIndexing
                                     : SpvCapabilityStorageBufferArrayDynamicIndexing};
    if (!storage_wants(w, needed))
        return constant_uint32(w->module, pick_below(w->cx, buffer->descriptors));
    require(w->module, needed);
    struct demand demand = integer_within(0, buffer->descriptors - 1);
    demand.is_uniform = true;
    return write_value(w, type_uint32(w->module), demand, DEPTH_OPAQUE);
}

/* `place` says all but where it is. */
static struct place write_own_part(struct writer *w, const struct buffer *buffer,
                                   struct inst *variable, struct place place)
{
    struct inst *block = buffer->block;
    place.home = buffer->descriptors
                     ? storage_point_to(w, variable, write_descriptor_index(w, buffer), block)
                     : variable;
    uint32_t last = block->word_count - 1U;
    struct inst *index = is_divided(w, buffer) ? write_invocation_index(w) : NULL;
    if (buffer->has_runtime_array && one_in(w->cx, 2)) {
        struct inst *uint = type_uint32(w->module);
        struct inst *length = build(&w->b, SpvOpArrayLength, uint, ID(place.home), LITERAL(last));
        observe(w, writer_remember(w, length, any_value(true)));
        if (!index && one_in(w->cx, 2))
            index = build(&w->b, SpvOpUMod, uint,
                          ID(write_value(w, uint, any_value(true), DEPTH_OPAQUE)), ID(length));
    }
    if (index)
        place.home = storage_point_to(w, storage_point_to_member(w, place.home, last), index,
                                      type_member(type_member(block, last), 0));
    return place;
}

static bool add_buffer(struct writer *w)
{
    struct buffer buffer = {0};
    if (!plan_buffer(w, &buffer) || !storage_may_write(w, WORDS))
        return false;
    /* The floats that it starts with are not sure, and its integers are. */
    bool is_sure = one_in(w->cx, 3);
    buffer.rules.kinds = layout_pick_kinds(w, &buffer.rules, is_sure ? KINDS_INT : KINDS_ALL);
    buffer.block = declare_block(w, &buffer);
    struct place place = {.holds = buffer.is_written ? any_value(is_sure) : resource_contents(),
                          .least_length = LEAST_RUNTIME_LENGTH,
                          .is_read_only = !buffer.is_written};

    struct inst *variable = declare_variable(w, &buffer, NULL);
    struct inst *second = buffer.has_twin          ? declare_variable(w, &buffer, variable)
                          : buffer.descriptors > 1 ? variable
                                                   : NULL;
    uint32_t places = w->places.count;
    struct place other = second ? write_own_part(w, &buffer, second, place) : place;
    if (second)
        place_add(w, other);
    storage_use(w, write_own_part(w, &buffer, variable, place));
    if (second)
        observe_place(w, other);
    w->places.count = places;
    return true;
}

const struct step step_add_buffer = {
    .summary = "Adds a buffer or push constants with a random layout, and code that uses them.",
    .weight = 14,
    STATEMENT(add_buffer),
};
