#include "harnesses/interpreter/types.h"

uint64_t member_offset(const struct type *type, uint64_t index, struct matrix_layout *matrix)
{
    switch (type->op) {
    case SpvOpTypeStruct:
        *matrix = type->members[index].matrix;
        return type->members[index].offset;
    case SpvOpTypeArray:
        return index * type->stride;
    default:
        return index * ((type->op == SpvOpTypeMatrix) != matrix->row_major ? matrix->stride
                                                                           : scalar_bytes(type));
    }
}

uint64_t type_extent(const struct type *type, struct matrix_layout matrix, uint32_t elements)
{
    uint64_t extent = 0;
    while (type_is_composite(type) && extent <= UINT32_MAX) {
        uint32_t count = type->count || type->op == SpvOpTypeStruct ? type->count : elements;
        if (!count)
            return extent;
        uint32_t last = count - 1;
        for (uint32_t i = 0; type->op == SpvOpTypeStruct && i < count; i++)
            if (type->members[i].offset > type->members[last].offset)
                last = i;
        if (!type->count)
            return extent + (uint64_t)count * type->stride;
        extent += member_offset(type, last, &matrix);
        type = member_type(type, last);
    }
    return extent + scalar_bytes(type);
}

uint32_t member_holding(const struct type *type, uint64_t scalar)
{
    if (type->op != SpvOpTypeStruct)
        return (uint32_t)(scalar / type->element->size);
    uint32_t index = 0;
    for (uint32_t step = 1 << 16; step; step /= 2)
        if (index + step < type->count && type->members[index + step].first <= scalar)
            index += step;
    return index;
}

const struct type *type_at(const struct type *type, uint64_t scalar)
{
    while (type_is_composite(type) && type->size) {
        uint32_t index = member_holding(type, scalar);
        scalar -= member_first(type, index);
        type = member_type(type, index);
    }
    return type;
}

void walk_type(struct walk *walk, const struct type *type, uint64_t offset,
               struct matrix_layout matrix, bool relaxed)
{
    if (!type_is_composite(type)) {
        walk->visit(walk, type, offset, relaxed);
        return;
    }
    bool is_struct = type->op == SpvOpTypeStruct;
    uint32_t count = type->count || is_struct ? type->count : walk->elements;
    for (uint32_t i = 0; i < count && (is_struct || type->element->size); i++) {
        const struct type *member = member_type(type, i);
        uint64_t start = walk->slot_shift ? member_first(type, i) << walk->slot_shift
                                          : member_offset(type, i, &matrix);
        if (member->size || member->op == SpvOpTypeArray)
            walk_type(walk, member, offset + start, matrix,
                      relaxed || (is_struct && type->members[i].relaxed));
    }
}
