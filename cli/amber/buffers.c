/* BUFFER and COPY, and the values in buffers. */
#include "cli/amber/script.h"
#include "mutator/ir/constants.h"
#include "mutator/ir/marker.h"

#include <stdlib.h>

static bool read_scalar_type(const char **text, struct data_type *type)
{
    uint64_t width = 32;
    if (read_word(text, "double")) {
        type->is_float = true;
        width = 64;
    } else if (read_word(text, "float")) {
        type->is_float = true;
        width = read_word(text, "16") ? 16 : 32;
    } else {
        type->is_signed = !read_word(text, "u");
        if (!read_word(text, "int") || !read_number(text, 64, &width))
            return false;
    }
    type->bytes = (uint32_t)width / 8;
    return width >= 8 && !(width & (width - 1));
}

struct data_type take_data_type(struct script *script)
{
    const char *word = next_word(script);
    const char *rest = word;
    uint64_t rows = 1;
    uint64_t columns = 1;
    bool is_sound = true;
    bool is_matrix = read_word(&rest, "mat");
    if (is_matrix)
        is_sound = read_number(&rest, 4, &columns) && read_word(&rest, "x");
    bool is_composite = is_matrix || read_word(&rest, "vec");
    if (is_composite)
        is_sound = is_sound && read_number(&rest, 4, &rows) && read_word(&rest, "<");
    struct data_type type = {.rows = (uint32_t)rows, .columns = (uint32_t)columns};
    is_sound =
        is_sound && read_scalar_type(&rest, &type) && (!is_composite || read_word(&rest, ">"));
    bool is_array = read_word(&rest, "[]");
    if (!is_sound || *rest || !rows || !columns)
        script_lacks(script, word);
    type.column_bytes = type.bytes * (type.rows == 3 ? 4 : type.rows);
    if (!take(script, "STD430") && take(script, "STD140") && (is_array || is_matrix))
        type.column_bytes = (type.column_bytes + 15) / 16 * 16;
    return type;
}

static uint64_t encode(const struct data_type *type, double value)
{
    /* Amber truncates to a half. */
    const struct float_format *format = float_format(type->bytes * 8);
    return float_encode(format, float_round(format, (struct unrounded){value, 0},
                                            type->bytes == 2 ? ROUND_TO_ZERO : ROUND_NEAREST));
}

double take_real(struct script *script)
{
    const char *word = next_word(script);
    char *end;
    double value = strtod(word, &end);
    if (!*word || *end)
        script_refuse(script, "'%.100s' is no number", word);
    return value;
}

uint64_t take_value(struct script *script, const struct data_type *type)
{
    if (type->is_float)
        return encode(type, take_real(script));
    const char *word = next_word(script);
    char *end;
    uint64_t value = strtoull(word, &end, strstr(word, "0x") ? 16 : 10);
    if (!*word || (*end && (*end != '.' || end[1 + strspn(end + 1, "0")])))
        script_refuse(script, "'%.100s' is no integer", word);
    return value & low_bits(type->bytes * 8);
}

uint64_t value_offset(const struct data_type *type, uint64_t index)
{
    return index / type->rows * type->column_bytes + index % type->rows * type->bytes;
}

static void allocate(struct script *script, struct named_buffer *buffer, uint64_t values)
{
    const struct data_type *type = &buffer->type;
    uint64_t size = (values + type->rows - 1) / type->rows * type->column_bytes;
    script->buffer_bytes += size;
    if (script->buffer_bytes > MAX_SCRIPT_BUFFER_BYTES)
        script_refuse(script, "its buffers are larger than the limit of 64 MiB");
    buffer->size = (uint32_t)size;
    buffer->bytes = arena_zeroed(&script->arena, uint8_t, size + 4);
    buffer->undefined = arena_zeroed(&script->arena, bool, size + 4);
}

static void put(struct named_buffer *buffer, uint64_t index, uint64_t bits)
{
    memcpy(buffer->bytes + value_offset(&buffer->type, index), &bits, buffer->type.bytes);
}

static void read_data(struct script *script, struct named_buffer *buffer)
{
    LIST(uint64_t) values = {0};
    while (!take_end(script)) {
        uint64_t value = take_value(script, &buffer->type);
        list_push(&script->arena, &values, value);
    }
    allocate(script, buffer, values.count);
    for (uint32_t i = 0; i < values.count; i++)
        put(buffer, i, values.at[i]);
}

static void read_series(struct script *script, struct named_buffer *buffer)
{
    const struct data_type *type = &buffer->type;
    uint64_t count = (uint64_t)take_number(script) * type->rows * type->columns;
    allocate(script, buffer, count);
    bool is_series = take(script, "SERIES_FROM");
    if (!is_series)
        take_required(script, "FILL");
    double real = type->is_float ? take_real(script) : 0;
    uint64_t integer = type->is_float ? 0 : take_value(script, type);
    if (is_series)
        take_required(script, "INC_BY");
    double real_step = is_series && type->is_float ? take_real(script) : -0.0;
    uint64_t integer_step = is_series && !type->is_float ? take_value(script, type) : 0;
    for (uint64_t i = 0; i < count; i++) {
        put(buffer, i, type->is_float ? encode(type, real) : integer);
        real += real_step;
        integer += integer_step;
    }
}

void read_buffer(struct script *script)
{
    struct named_buffer *buffer = declare_named(script, &script->buffers, sizeof *buffer);
    take_required(script, "DATA_TYPE");
    buffer->type = take_data_type(script);
    if (take(script, "DATA")) {
        read_data(script, buffer);
    } else {
        take_required(script, "SIZE");
        read_series(script, buffer);
    }
}

void read_copy(struct script *script)
{
    const struct named_buffer *from = take_named(script, &script->buffers, "buffer");
    take_required(script, "TO");
    struct named_buffer *to = take_named(script, &script->buffers, "buffer");
    if (from->size != to->size)
        script_refuse(script, "the buffers differ in size");
    script_spend(script, from->size / 16);
    memmove(to->bytes, from->bytes, from->size);
    memmove(to->undefined, from->undefined, from->size);
}
