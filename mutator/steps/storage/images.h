/* The images and samplers that statements add, and share with later ones. */
#pragma once

#include "mutator/steps/storage/resources.h"

/* The operand words of OpTypeImage. */
enum {
    IMAGE_WORD_DIM = 1,
    IMAGE_WORD_ARRAYED = 3,
    IMAGE_WORD_SAMPLED = 5,
};

/* The type of the image in a variable that a statement added, combined with a sampler or not.
 * NULL for any other variable. */
struct inst *image_type_in(const struct inst *variable);
/* Declares an image, a combined one or a sampler, for which there is room. */
struct inst *image_declare(struct writer *w, struct inst *type);
bool image_is_own_sampler(const struct inst *variable);
struct inst *image_load(struct writer *w, struct inst *variable);

/* An image type for texels of a 32-bit kind. It is sampled if the format is Unknown. Only one that
 * `may_be_linear` has a single coordinate. */
struct inst *image_pick_type(struct writer *w, enum scalar_kind kind, SpvImageFormat format,
                             bool may_be_linear);
/* Without the layer. */
uint32_t image_axes(const struct inst *type);
/* Observes the size of a loaded image, if the profile allows the query. */
void image_observe_size(struct writer *w, struct inst *image);

/* Whether all fragments of a quad are sure to be at the cursor together. */
bool image_may_take_derivatives(struct writer *w);
