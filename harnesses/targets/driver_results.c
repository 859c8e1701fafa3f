#include "harnesses/targets/driver_results.h"

#include <stdlib.h>

enum {
    RESULTS_FORMAT = 1
};

struct results_header {
    uint32_t format, subgroup_size;
};

struct part_header {
    uint32_t kind, set, binding, element, size;
};

static uint8_t *extend(struct results_writer *writer, size_t size)
{
    struct driver_results *results = &writer->results;
    if (results->size + size > writer->capacity) {
        writer->capacity = 2 * (results->size + size);
        uint8_t *bytes = realloc(results->bytes, writer->capacity);
        if (!bytes)
            abort();
        results->bytes = bytes;
    }
    results->size += size;
    return results->bytes + results->size - size;
}

void results_start(struct results_writer *writer, const struct launch *launch)
{
    struct results_header header = {RESULTS_FORMAT, launch->subgroup_size};
    writer->results.size = 0;
    memcpy(extend(writer, sizeof header), &header, sizeof header);
}

uint8_t *results_add(struct results_writer *writer, const struct buffer *buffer)
{
    struct part_header part = {buffer->kind, buffer->set, buffer->binding, buffer->element,
                               buffer->size};
    uint8_t *room = extend(writer, sizeof part + buffer->size);
    memcpy(room, &part, sizeof part);
    return room + sizeof part;
}

uint32_t results_subgroup_size(struct driver_results results)
{
    struct results_header header = {0};
    if (results.size >= sizeof header)
        memcpy(&header, results.bytes, sizeof header);
    return header.format == RESULTS_FORMAT ? header.subgroup_size : 0;
}

struct buffer results_find(struct driver_results results, const struct buffer *like)
{
    struct buffer found = *like;
    found.bytes = NULL;
    found.undefined = NULL;
    found.size = 0;
    struct part_header part;
    size_t at = results_subgroup_size(results) ? sizeof(struct results_header) : results.size;
    for (; results.size - at >= sizeof part && !found.bytes; at += part.size) {
        memcpy(&part, results.bytes + at, sizeof part);
        at += sizeof part;
        if (part.size > results.size - at || part.size % 4)
            break;
        if (part.set == like->set && part.binding == like->binding &&
            part.element == like->element) {
            found.kind = part.kind;
            found.bytes = results.bytes + at;
            found.size = part.size;
        }
    }
    return found;
}

struct buffer *results_buffers(struct driver_results results, const struct launch *launch)
{
    struct buffer *buffers = calloc(launch->buffers.count + 1, sizeof *buffers);
    bool fits = buffers && results_subgroup_size(results);
    for (uint32_t i = 0; fits && i < launch->buffers.count; i++) {
        const struct buffer *launched = &launch->buffers.at[i];
        buffers[i] = results_find(results, launched);
        if (!buffers[i].bytes)
            buffers[i] = *launched;
        fits = buffers[i].size == launched->size && buffers[i].kind == launched->kind;
    }
    if (fits)
        return buffers;
    free(buffers);
    return NULL;
}
