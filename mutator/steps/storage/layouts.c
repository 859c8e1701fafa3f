#include "mutator/steps/storage/layouts.h"

#include "mutator/steps/reserved_buffers.h"

enum {
    MOST_MEMBERS = 5,
    ROW_BYTES = 16
};

static struct requirement narrow_storage(const struct layout_rules *rules, uint32_t width)
{
    static const uint32_t capabilities[2][3] = {
        {SpvCapabilityStorageBuffer8BitAccess, SpvCapabilityUniformAndStorageBuffer8BitAccess,
         SpvCapabilityStoragePushConstant8},
        {SpvCapabilityStorageBuffer16BitAccess, SpvCapabilityUniformAndStorageBuffer16BitAccess,
         SpvCapabilityStoragePushConstant16},
    };
    uint32_t use = rules->storage == SpvStorageClassPushConstant ? 2 : rules->is_uniform_block;
    if (width == 8)
        return (struct requirement){capabilities[0][use], SPIRV_VERSION(1, 5),
                                    "SPV_KHR_8bit_storage"};
    if (width == 16)
        return (struct requirement){capabilities[1][use], SPIRV_VERSION(1, 3),
                                    "SPV_KHR_16bit_storage"};
    return (struct requirement){0};
}

uint32_t layout_pick_kinds(struct writer *w, const struct layout_rules *rules, uint32_t kinds)
{
    kinds &= w->habits.kinds & ~(uint32_t)KINDS_BOOL;
    for (uint32_t kind = 0; kind < KIND_COUNT; kind++) {
        uint32_t width = kind_width(kind);
        /* Bytes need the StorageBuffer class. */
        if (kinds >> kind & 1 && ((width == 8 && w->module->version < SPIRV_VERSION(1, 3)) ||
                                  !may_require(w->cx, narrow_storage(rules, width))))
            kinds &= ~(1U << kind);
    }
    return kinds;
}

static uint32_t round_up(uint32_t bytes, uint32_t alignment)
{
    return (bytes + alignment - 1) / alignment * alignment;
}

static uint32_t aggregate_alignment(const struct layout_rules *rules, uint32_t alignment)
{
    return rules->is_uniform_block ? round_up(alignment, ROW_BYTES) : alignment;
}

static bool is_free(const struct writer *w)
{
    return !profile_lacks(w->cx->profile, LACKS_FREE_LAYOUTS);
}

static uint32_t pick_padding(struct writer *w, const struct layout_rules *rules, uint32_t alignment)
{
    bool may_pad = rules->storage != SpvStorageClassPushConstant && is_free(w);
    return may_pad && one_in(w->cx, 6) ? alignment : 0;
}

static struct laid_out pick_numeric(struct writer *w, const struct layout_rules *rules)
{
    uint32_t floats = rules->kinds & KINDS_FLOAT;
    enum scalar_kind kind = pick_kind(w, floats && one_in(w->cx, 4) ? floats : rules->kinds);
    require(w->module, narrow_storage(rules, kind_width(kind)));
    uint32_t bytes = kind_width(kind) / 8;
    uint32_t rows = one_in(w->cx, 2) ? 1 : 2 + pick_below(w->cx, 3);
    bool is_matrix = rows > 1 && floats >> kind & 1 && one_in(w->cx, 2);
    uint32_t columns = is_matrix ? 2 + pick_below(w->cx, 3) : 1;
    struct laid_out result = {type_of_shape(w, kind, rows, columns), rows * bytes,
                              .is_row_major = is_matrix && is_free(w) && one_in(w->cx, 2)};
    uint32_t lanes = result.is_row_major ? columns : rows;
    result.alignment = (lanes == 3 ? 4 : lanes) * bytes;
    if (is_matrix) {
        result.alignment = aggregate_alignment(rules, result.alignment);
        result.matrix_stride = result.alignment + pick_padding(w, rules, result.alignment);
        result.size = result.matrix_stride * (result.is_row_major ? rows : columns);
    }
    return result;
}

struct laid_out layout_array(struct writer *w, const struct layout_rules *rules,
                             struct laid_out element, uint32_t length)
{
    struct laid_out array = element;
    array.alignment = aggregate_alignment(rules, element.alignment);
    uint32_t stride =
        round_up(element.size, array.alignment) + pick_padding(w, rules, array.alignment);
    array.size = stride * length;
    if (length) {
        array.type = declare_strided_array(w->module, element.type, length, stride);
    } else {
        array.type = declare_anew(w->module, SpvOpTypeRuntimeArray, NULL, ARGS(ID(element.type)));
        add_literal_decoration(w->module, array.type, SpvDecorationArrayStride, stride);
    }
    return array;
}

static void decorate_member(struct module *module, struct inst *type, uint32_t index,
                            struct laid_out member, uint32_t offset)
{
    inst_add_global(module, SpvOpMemberDecorate,
                    ARGS(ID(type), LITERAL(index), LITERAL(SpvDecorationOffset), LITERAL(offset)));
    if (!member.matrix_stride)
        return;
    inst_add_global(module, SpvOpMemberDecorate,
                    ARGS(ID(type), LITERAL(index), LITERAL(SpvDecorationMatrixStride),
                         LITERAL(member.matrix_stride)));
    SpvDecoration order = member.is_row_major ? SpvDecorationRowMajor : SpvDecorationColMajor;
    inst_add_global(module, SpvOpMemberDecorate, ARGS(ID(type), LITERAL(index), LITERAL(order)));
}

struct laid_out layout_struct(struct writer *w, struct layout_rules *rules, uint32_t depth,
                              const struct laid_out *last)
{
    struct laid_out members[MOST_MEMBERS] = {0};
    uint32_t offsets[MOST_MEMBERS] = {0};
    struct args types = args_new(w->module, MOST_MEMBERS);
    struct laid_out whole = {.alignment = aggregate_alignment(rules, 1)};
    uint32_t count = 1 + pick_below(w->cx, MOST_MEMBERS);
    for (uint32_t i = 0; i < count; i++) {
        if (!rules->members_left || whole.size >= rules->bytes)
            count = i + 1;
        rules->members_left -= rules->members_left != 0;
        members[i] = last && i + 1 == count  ? *last
                     : i && one_in(w->cx, 4) ? members[i - 1]
                                             : layout_pick_type(w, rules, depth);
        uint32_t alignment = members[i].alignment;
        offsets[i] = round_up(whole.size, alignment) + pick_padding(w, rules, alignment);
        if (rules->storage == SpvStorageClassPushConstant &&
            offsets[i] + members[i].size > rules->bytes)
            break;
        whole.size = offsets[i] + members[i].size;
        whole.alignment = alignment > whole.alignment ? alignment : whole.alignment;
        args_add(&types, ID(members[i].type));
    }
    whole.size = round_up(whole.size, whole.alignment);
    whole.type = declare_anew(w->module, SpvOpTypeStruct, NULL, types);
    for (uint32_t i = 0; i < types.count; i++)
        decorate_member(w->module, whole.type, i, members[i], offsets[i]);
    return whole;
}

struct laid_out layout_pick_type(struct writer *w, struct layout_rules *rules, uint32_t depth)
{
    static const uint8_t lengths[] = {1, 2, 2, 3, 3, 4, 4, 8};
    if (!depth || one_in(w->cx, 2))
        return pick_numeric(w, rules);
    if (rules->members_left && one_in(w->cx, 3))
        return layout_struct(w, rules, depth - 1, NULL);
    struct laid_out element = layout_pick_type(w, rules, depth - 1);
    uint32_t length = pick_from(w->cx, lengths);
    while (length > 1 && length * element.size > rules->bytes)
        length /= 2;
    return layout_array(w, rules, element, length);
}
