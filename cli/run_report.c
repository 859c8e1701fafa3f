#include "cli/run_report.h"

#include "harnesses/interpreter/types.h"

#include <stdio.h>

static uint32_t word_of(const struct buffer *buffer, uint32_t index)
{
    uint32_t word;
    memcpy(&word, buffer->bytes + index * sizeof word, sizeof word);
    return word;
}

static void print_scalar(const struct trial *trial, const struct scalar *scalar, uint32_t width)
{
    if (scalar->certainty == VALUE_BOUNDED)
        printf("%.9g, or ", float_decode(float_format(width), scalar->bits));
    puts(describe_scalar(&trial->program, scalar, width).text);
}

static void print_written(const struct trial *trial, uint32_t index, const struct buffer *on_device)
{
    const struct buffer *buffer = &trial->launch.buffers.at[index];
    for (uint32_t offset = 0, bytes; offset < buffer->size; offset += bytes ? bytes : 1) {
        bytes = outcome_stored_bytes(&trial->outcome, index, offset);
        bytes = bytes && offset % bytes ? 1 : bytes;
        if (!bytes)
            continue;
        struct scalar scalar = outcome_read(&trial->outcome, index, offset, bytes);
        if (on_device) {
            scalar = exact(0);
            memcpy(&scalar.bits, on_device[index].bytes + offset, bytes);
        }
        printf("%s: ", place_name(buffer, offset, bytes).text);
        print_scalar(trial, &scalar, bytes * 8);
    }
}

void print_run(const struct trial *trial, const struct buffer *on_device)
{
    const struct outcome *outcome = &trial->outcome;
    if (outcome->ending.status != STATUS_DEFINED) {
        printf("inconclusive: %s: %s\n", status_name(outcome->ending.status),
               describe_ending(&trial->program, outcome->ending).text);
        return;
    }
    printf("ok, on input set %u%s\n", trial->launch.set.number,
           outcome->discarded ? "; the fragment is discarded" : "");
    for (uint32_t i = 0; i < outcome->region_count; i++)
        print_written(trial, i, on_device);
    for (uint32_t i = 0; i < outcome->outputs.count; i++) {
        const struct output *output = &outcome->outputs.at[i];
        for (uint32_t scalar = 0; scalar < output->count; scalar++) {
            if (!output_is_written(output, scalar))
                continue;
            printf("output at %s, component %u: ", output->name, scalar);
            print_scalar(trial, &output->scalars[scalar], type_at(output->type, scalar)->width);
        }
    }
}

static void append(json_t *words, json_t *inexact, const char *name, struct scalar scalar)
{
    if (scalar.certainty == VALUE_BOUNDED) {
        if (!json_object_get(inexact, name))
            json_object_set_new(inexact, name, json_array());
        json_array_append_new(json_object_get(inexact, name),
                              json_integer((json_int_t)json_array_size(words)));
    }
    json_array_append_new(words, scalar.certainty > VALUE_BOUNDED
                                     ? json_null()
                                     : json_integer((json_int_t)scalar.bits));
}

void print_run_json(const struct trial *trial, const struct buffer *on_device)
{
    const struct outcome *outcome = &trial->outcome;
    bool is_defined = outcome->ending.status == STATUS_DEFINED;
    json_t *buffers = json_object();
    json_t *outputs = json_object();
    json_t *inexact = json_object();
    for (uint32_t i = 0; is_defined && i < outcome->region_count; i++) {
        const struct buffer *buffer = &trial->launch.buffers.at[i];
        struct problem name = buffer_name(buffer);
        json_t *words = json_array();
        for (uint32_t word = 0; word < buffer->size / 4; word++)
            append(words, inexact, name.text,
                   on_device ? exact(word_of(&on_device[i], word))
                             : outcome_word(outcome, i, word));
        json_object_set_new(buffers, name.text, words);
    }
    for (uint32_t i = 0; is_defined && i < outcome->outputs.count; i++) {
        const struct output *output = &outcome->outputs.at[i];
        json_t *scalars = json_array();
        for (uint32_t scalar = 0; scalar < output->count; scalar++)
            append(scalars, inexact, output->name, output->scalars[scalar]);
        json_object_set_new(outputs, output->name, scalars);
    }
    print_json(json_pack("{ss ss sI sb so so so}", "status", status_name(outcome->ending.status),
                         "reason", describe_ending(&trial->program, outcome->ending).text,
                         "input_set", (json_int_t)trial->launch.set.number, "discarded",
                         outcome->discarded, "buffers", buffers, "outputs", outputs, "inexact",
                         inexact));
}

void print_json(json_t *object)
{
    json_dumpf(object, stdout, 0);
    putchar('\n');
    json_decref(object);
}
