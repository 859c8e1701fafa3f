#include "cli/subject.h"

#include "mutator/ir/marker.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DEFAULT_FUEL = 20000000
};

static const char **buffers;
static const char *env, *entry_point, *inputs, *input_set, *subgroup_size, *fuel;

struct poptOption subject_options[] = {
    {"buffer", 0, POPT_ARG_ARGV, &buffers, 0, "a buffer's first words; the rest are zero",
     "SET:BINDING=WORD,..."},
    {"inputs", 0, POPT_ARG_STRING, &inputs, 0, "the seed that fills the other buffers", "N"},
    {"input-set", 0, POPT_ARG_STRING, &input_set, 0, "use only this one of the seed's sets", "N"},
    {"entry", 0, POPT_ARG_STRING, &entry_point, 0, "the entry point", "NAME"},
    {"subgroup-size", 0, POPT_ARG_STRING, &subgroup_size, 0, "for the interpreter (8)", "N"},
    {"fuel", 0, POPT_ARG_STRING, &fuel, 0, "about how many scalars one run may compute", "N"},
    TARGET_ENV_OPTION(env),
    POPT_TABLEEND,
};

/* Decimal, negative, hexadecimal, or a float with a point. */
static bool read_buffer_word(const char **text, uint32_t *word)
{
    char *end;
    *text += strspn(*text, " ");
    const char *digits = *text + (**text == '-');
    bool is_hex = digits[0] == '0' && tolower((unsigned char)digits[1]) == 'x';
    errno = 0;
    long long number = strtoll(*text, &end, is_hex ? 16 : 10);
    *word = (uint32_t)number;
    bool is_float = !is_hex && *end == '.';
    if (is_float)
        memcpy(word, &(float){strtof(*text, &end)}, sizeof *word);
    bool is_word =
        end != *text && (is_float || (!errno && number >= INT32_MIN && number <= UINT32_MAX));
    *text = end + strspn(end, " ");
    return is_word;
}

static struct buffer parse_buffer(const char *text)
{
    const char *rest = text;
    uint64_t set = SET_PUSH_CONSTANTS;
    uint64_t binding = 0;
    uint64_t element = 0;
    bool is_sound = read_word(&rest, "push-constants") ||
                    (read_number(&rest, UINT32_MAX, &set) && read_word(&rest, ":") &&
                     read_number(&rest, UINT32_MAX, &binding));
    if (read_word(&rest, "["))
        is_sound &= read_number(&rest, UINT32_MAX, &element) && read_word(&rest, "]");
    is_sound &= read_word(&rest, "=");
    uint32_t *words = must(calloc(strlen(text), sizeof *words));
    uint32_t count = 0;
    while (is_sound && *rest)
        is_sound = read_buffer_word(&rest, &words[count++]) && (read_word(&rest, ",") || !*rest);
    if (!is_sound)
        refuse("--buffer takes SET:BINDING=WORD,... with 32-bit words, such as 0:1=7,-2,0xff,1.5; "
               "not '%.200s'",
               text);
    if (set == KNOWN_SET && binding == KNOWN_BINDING)
        refuse("--buffer: the contents of %u:%u are fixed", KNOWN_SET, KNOWN_BINDING);
    return (struct buffer){.set = (uint32_t)set,
                           .binding = (uint32_t)binding,
                           .element = (uint32_t)element,
                           .bytes = (uint8_t *)words,
                           .size = count * 4};
}

void require_valid(const char *name, struct test_case *test)
{
    struct message why;
    if (test_case_explain_validity(test, &why))
        return;
    refuse("%s: it is not valid%s%s (%s)", name, *test->settings.env ? " for " : "",
           test->settings.env, why.text);
}

bool subject_has_input_options(void)
{
    return buffers || entry_point || inputs || input_set || subgroup_size || fuel;
}

const char *subject_env(void)
{
    return env;
}

uint64_t subject_fuel(uint64_t otherwise)
{
    return fuel ? parse_number("--fuel", fuel, 1, (uint64_t)1 << 48) : otherwise;
}

uint32_t subject_subgroup_size(const struct panel *device)
{
    uint64_t size = subgroup_size ? parse_number("--subgroup-size", subgroup_size, 1, 128) : 0;
    if (size & (size - 1))
        refuse("--subgroup-size takes a power of two, not %s", subgroup_size);
    return device ? device->drivers[0].subgroup_size : (uint32_t)size;
}

static void check_fit(const char *path, const struct subject *subject)
{
    struct arena arena = {0};
    struct program program;
    program_load(&program, &arena, subject->test.module.at, subject->test.module.count,
                 &subject->options.program);
    if (entry_point && !program.entry_count)
        refuse("%s: it has no compute, vertex or fragment entry point '%s'", path, entry_point);
    struct launch launch =
        launch_for(&arena, &program, subject->set, buffers ? subject->options.fuel : 0);
    for (uint32_t i = 0; i < subject->options.given_count && launch.buffers.count + launch.fuel;
         i++) {
        const struct buffer *given = &subject->options.given[i];
        if (program.ending.status == STATUS_DEFINED &&
            !launch_buffer(&launch, given->set, given->binding, given->element))
            refuse("%s: it has no buffer %.*s", path, (int)strcspn(buffers[i], "="), buffers[i]);
    }
    arena_release(&arena);
}

struct subject read_subject(const char *path, struct input bytes)
{
    struct input input = input_as_module(path, bytes, env);
    struct test_case test = test_case_read(input.data, input.size);
    free(input.data);
    require_valid(path, &test);
    return subject_of(path, test);
}

struct subject subject_of(const char *path, struct test_case test)
{
    struct subject subject = {test, .has_set = input_set};
    if (env)
        snprintf(subject.test.settings.env, sizeof test.settings.env, "%s", env);
    if (inputs)
        subject.test.settings.inputs = (uint32_t)parse_number("--inputs", inputs, 0, UINT32_MAX);
    subject.set.seed = subject.test.settings.inputs;
    if (input_set)
        subject.set.number = (uint32_t)parse_number("--input-set", input_set, 0, INT32_MAX);

    uint32_t count = 0;
    while (buffers && buffers[count])
        count++;
    struct buffer *given = must(calloc(count + 1, sizeof *given));
    for (uint32_t i = 0; i < count; i++)
        given[i] = parse_buffer(buffers[i]);
    subject.options = (struct trial_options){.program.entry_point = entry_point,
                                             .given = given,
                                             .given_count = count,
                                             .subgroup_size = subject_subgroup_size(NULL),
                                             .fuel = subject_fuel(DEFAULT_FUEL)};
    subject.options.total_fuel = 2 * subject.options.fuel;
    if (entry_point || buffers)
        check_fit(path, &subject);
    return subject;
}

void subject_free(struct subject *subject)
{
    for (uint32_t i = 0; i < subject->options.given_count; i++)
        free(subject->options.given[i].bytes);
    free((void *)subject->options.given);
    test_case_free(&subject->test);
}

bool subject_run(const struct subject *subject, struct trial *trial, const struct panel *device)
{
    struct trial_options options = subject->options;
    options.subgroup_size = subject_subgroup_size(device);
    options.on_device = device;
    options.keeps_defaults = !subject->has_set;
    trial_start(trial, subject->test.module, options);
    return subject->has_set ? trial_run(trial, subject->set)
                            : trial_find_defined(trial, subject->set);
}
