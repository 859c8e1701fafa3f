/* The images that a device gets: their sizes, colours and formats. See docs/pipelines.md. */
#pragma once

#include "harnesses/interpreter/program.h"

/* In a launch, a texel is four words, whatever its format. */
enum {
    IMAGE_WIDTH = 16,
    IMAGE_TEXELS = 4 * IMAGE_WIDTH * IMAGE_WIDTH,
    TEXEL_BYTES = 16,
};

struct image_shape {
    uint32_t size[3]; /* along each coordinate, of which layers are the last; then 1 */
    uint32_t axes;    /* the coordinates before the layer */
    uint32_t levels, samples;
};

struct image_shape image_shape_of(const struct type *image);

static inline uint32_t image_texels(struct image_shape shape)
{
    return shape.size[0] * shape.size[1] * shape.size[2];
}

enum texel_kind {
    TEXEL_FLOAT,
    TEXEL_UNORM,
    TEXEL_SNORM,
    TEXEL_SINT,
    TEXEL_UINT,
};

struct texel_format {
    uint8_t kind;
    uint8_t bits[4]; /* of each component, from the lowest; 0 if it has none */
};

/* The one that it declares, or else four words of its sampled type. */
SpvImageFormat image_format_of(const struct type *image);
/* With no components if it is not supported. */
struct texel_format texel_format(SpvImageFormat format);
uint32_t texel_packed_bytes(struct texel_format format);
void texel_pack(struct texel_format format, const uint8_t *words, uint8_t *packed);
/* Leaves the components that the format lacks as they are. */
void texel_unpack(struct texel_format format, const uint8_t *packed, uint8_t *words);

/* Of every texel in an image that is no storage image. Half precision holds it. */
uint32_t image_colour(struct input_set set, const struct variable *variable, uint32_t element,
                      uint32_t component);
