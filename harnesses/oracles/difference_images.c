/* Shows a storage image, or a fragment's attachments, as PNG files. */
#include "harnesses/interpreter/locations.h"
#include "harnesses/interpreter/texels.h"
#include "harnesses/oracles/driver.h"
#include "harnesses/support/files.h"

#include <math.h>
#include <spng.h>
#include <stdlib.h>

enum {
    ZOOM = 8,
    ROW_TEXELS = 32, /* the most in a row of a picture */
};

enum picture {
    EXPECTED,
    ACTUAL,
    DIFFERENCE,
    PICTURES
};

struct comparison {
    const struct trial *trial;
    uint32_t index; /* of the launch's buffer */
    struct buffer expected, actual;
    uint32_t width, height;
    const struct type *types[IMAGE_TEXELS]; /* of each texel's components; NULL if it has none */
    uint8_t components[IMAGE_TEXELS];
    uint8_t pixels[PICTURES][IMAGE_TEXELS][3];
};

static void note_output(void *context, struct stage_scalar scalar)
{
    struct comparison *c = context;
    if (scalar.location >= MAX_LOCATIONS || scalar.type->width > 32)
        return;
    c->types[scalar.location] = scalar.type;
    c->components[scalar.location] |= (uint8_t)(1U << scalar.component);
    c->width = scalar.location < c->width ? c->width : scalar.location + 1;
    c->height = 1;
}

/* Attachments lie side by side, and an image's layers one below another. */
static void find_texels(struct comparison *c)
{
    const struct program *program = &c->trial->program;
    foreach_used_variable (variable, program) {
        const struct type *image = descriptor_type(variable);
        if (c->actual.kind == BUFFER_OUTPUTS && variable->storage == SpvStorageClassOutput &&
            program->stage == SpvExecutionModelFragment)
            visit_locations(program, variable, note_output, c);
        if (!image->is_storage_image || variable->set != c->actual.set ||
            variable->binding != c->actual.binding || c->actual.size != IMAGE_TEXELS * TEXEL_BYTES)
            continue;
        struct image_shape shape = image_shape_of(image);
        struct texel_format format = texel_format(image_format_of(image));
        c->width = shape.size[0] < ROW_TEXELS ? shape.size[0] : ROW_TEXELS;
        c->height = c->width ? image_texels(shape) / c->width : 0;
        for (uint32_t i = 0; i < IMAGE_TEXELS; i++) {
            c->types[i] = image->element;
            for (uint32_t component = 0; component < 4 && format.bits[component]; component++)
                c->components[i] |= (uint8_t)(1U << component);
        }
    }
}

/* A float from 0 to 1, or an integer's last byte. */
static uint8_t shade_of(const struct type *type, uint64_t bits)
{
    if (!type_is_float(type))
        return (uint8_t)bits;
    return (uint8_t)lround(255 * fmin(fmax(float_decode(float_format(type->width), bits), 0), 1));
}

static bool compare_component(struct comparison *c, uint32_t texel, uint32_t component)
{
    const struct outcome *outcome = &c->trial->outcome;
    const struct type *type = c->types[texel];
    uint32_t bytes = scalar_bytes(type);
    uint32_t offset = texel * TEXEL_BYTES + component * bytes;
    uint64_t bits[] = {
        [EXPECTED] = outcome_read(outcome, c->index, offset, bytes).bits, [ACTUAL] = 0};
    memcpy(&bits[ACTUAL], c->actual.bytes + offset, bytes);
    bool is_wrong = !outcome_permits(outcome, c->index, offset, bytes, c->actual.bytes);
    if (c->expected.bytes) {
        memcpy(&bits[EXPECTED], c->expected.bytes + offset, bytes);
        is_wrong |= !outcome_permits(outcome, c->index, offset, bytes, c->expected.bytes);
    }
    for (enum picture i = EXPECTED; i <= ACTUAL && component < 3; i++)
        c->pixels[i][texel][component] = shade_of(type, bits[i]);
    return is_wrong && bits[EXPECTED] != bits[ACTUAL];
}

static bool paint(struct comparison *c)
{
    bool differs = false;
    find_texels(c);
    for (uint32_t texel = 0; texel < c->width * c->height; texel++) {
        for (uint32_t component = 0; component < 4; component++) {
            if (c->components[texel] >> component & 1 && compare_component(c, texel, component)) {
                c->pixels[DIFFERENCE][texel][0] = UINT8_MAX;
                differs = true;
            }
        }
    }
    return differs;
}

static bool write_picture(const char *folder, const struct comparison *c, enum picture picture)
{
    static const char *const names[] = {"expected", "actual", "difference"};
    struct spng_ihdr header = {c->width * ZOOM, c->height * ZOOM, 8, SPNG_COLOR_TYPE_TRUECOLOR};
    size_t count = (size_t)header.width * header.height;
    uint8_t(*zoomed)[3] = must(calloc(count + 1, sizeof *zoomed));
    for (size_t i = 0; i < count; i++)
        memcpy(zoomed[i],
               c->pixels[picture][i / header.width / ZOOM * c->width + i % header.width / ZOOM],
               sizeof *zoomed);
    spng_ctx *encoder = must(spng_ctx_new(SPNG_CTX_ENCODER));
    size_t size = 0;
    int error = spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1) ||
                spng_set_ihdr(encoder, &header) ||
                spng_encode_image(encoder, zoomed, count * sizeof *zoomed, SPNG_FMT_PNG,
                                  SPNG_ENCODE_FINALIZE);
    void *png = error ? NULL : spng_get_png_buffer(encoder, &size, &error);
    char *path = format("%s/%s.png", folder, names[picture]);
    bool is_written = png && write_file(path, png, size);
    free(path);
    free(png);
    spng_ctx_free(encoder);
    free(zoomed);
    return is_written;
}

bool write_difference_images(const char *folder, const struct trial *trial,
                             struct driver_results expected, struct driver_results actual)
{
    const struct launch *launch = &trial->launch;
    for (uint32_t i = 0;
         trial->outcome.ending.status == STATUS_DEFINED && i < launch->buffers.count; i++) {
        const struct buffer *launched = &launch->buffers.at[i];
        struct comparison c = {trial, i, results_find(expected, launched),
                               results_find(actual, launched)};
        if (c.actual.size == launched->size &&
            (!expected.bytes || c.expected.size == launched->size) && paint(&c))
            return write_picture(folder, &c, EXPECTED) && write_picture(folder, &c, ACTUAL) &&
                   write_picture(folder, &c, DIFFERENCE);
    }
    return false;
}
