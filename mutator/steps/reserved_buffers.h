/* The buffers that steps add at the bindings of ir/known_buffer.h. */
#pragma once

#include "mutator/steps/step.h"

/* Gives the buffer at a reserved binding, or NULL if it is free. False if anything else has that
 * number, in any set. */
bool reserved_buffer_find(struct module *module, uint32_t binding, struct inst **buffer);
bool reserved_buffer_is_writable(const struct inst *buffer);
bool reserved_buffer_may_be_added(const struct step_context *cx, enum resource_kind kind);
/* The members lie 16 bytes apart, so only the last may be larger. No entry point lists it yet. */
struct inst *reserved_buffer_declare(struct module *module, uint32_t binding, struct args members,
                                     bool is_writable);

struct inst *declare_strided_array(struct module *module, struct inst *element, uint32_t length,
                                   uint32_t stride);
