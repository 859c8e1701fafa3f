#include "cli/inquiry.h"

#include "harnesses/targets/tool.h"
#include "mutator/ir/marker.h"

#include <stdio.h>
#include <sys/stat.h>

enum {
    CHECKED_SETS = 16 * INPUT_SETS
};

static const char *flags, *spirv_opt, *devices, *command, *then;
static int checks_validator;

struct poptOption inquiry_options[] = {
    {"opt", 0, POPT_ARG_STRING, &flags, 0, "the spirv-opt flags (the marker's, or -O)", "FLAGS"},
    {"spirv-opt", 0, POPT_ARG_STRING, &spirv_opt, 0,
     "a program to use instead of the linked optimizer", "PATH"},
    {"on", 0, POPT_ARG_STRING, &devices, 0,
     "these drivers; the optimizer too only with an option above", "DRIVER,..."},
    {"val", 0, POPT_ARG_NONE, &checks_validator, 0,
     "the validator, disassembler and assembler instead", NULL},
    {"command", 0, POPT_ARG_STRING, &command, 0, "any tool instead", "'TOOL {in} {out}'"},
    {"then", 0, POPT_ARG_STRING, &then, 0, "turns that tool's output back into SPIR-V",
     "'TOOL {in} {out}'"},
    POPT_TABLEEND,
};

const char *inquiry_text(const struct inquiry *inquiry, const char *key)
{
    return json_string_value(json_object_get(inquiry->finding, key));
}

static void join_flags(const json_t *array, char *text, size_t size)
{
    *text = '\0';
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *flag = json_string_value(json_array_get(array, i));
        size_t length = strlen(text);
        snprintf(text + length, size - length, "%s%s", i ? "," : "", flag ? flag : "");
    }
}

/* Once the target and the subject are known. */
static void pose(struct inquiry *inquiry)
{
    const struct subject *subject = &inquiry->subject;
    struct question *question = &inquiry->question;
    question->test = subject->test;
    question->set = subject->set;
    question->sets = subject->has_set ? 1 : CHECKED_SETS;
    question->derives = true;
    if (!*question->passes.text)
        snprintf(question->passes.text, sizeof question->passes.text, "%s",
                 test_case_passes(&subject->test));
    inquiry->target.options = subject->options;
    if (inquiry->target.kind == TARGET_DRIVERS)
        inquiry->target.options.fuel = subject_fuel(DRIVER_FUEL);
}

static bool take_target(struct inquiry *inquiry)
{
    static const char *const names[] = {[TARGET_OPTIMIZER] = "opt",
                                        [TARGET_VALIDATOR] = "val",
                                        [TARGET_DRIVERS] = "vulkan",
                                        [TARGET_COMMAND] = "command"};
    const char *name = inquiry_text(inquiry, "target");
    const char *kind = inquiry_text(inquiry, "kind");
    for (enum target_kind i = 0; name && kind && i < COUNT_OF(names); i++) {
        if (strcmp(name, names[i]) != 0)
            continue;
        const char *on = inquiry_text(inquiry, "on");
        inquiry->target = (struct target){.kind = i,
                                          .command = inquiry_text(inquiry, "command"),
                                          .then = inquiry_text(inquiry, "then"),
                                          .on = on ? on : "",
                                          .driver = inquiry_text(inquiry, "driver"),
                                          .presumes_valid = !strcmp(kind, "valid-refused")};
        struct tool tool = {inquiry->target.command, inquiry->target.then};
        return i != TARGET_COMMAND || (tool.command && tool_is_sound(&tool, &(struct message){""}));
    }
    return false;
}

/* The fuel may not last until the set on which the value was wrong. */
static void start_at_known_set(struct inquiry *inquiry)
{
    const char *detail = inquiry_text(inquiry, "detail");
    const char *set = detail ? strstr(detail, "input set ") : NULL;
    uint64_t number;
    if (set && !inquiry->subject.has_set && read_word(&set, "input set ") &&
        read_number(&set, CHECKED_SETS - 1, &number))
        inquiry->subject.set.number = (uint32_t)number;
}

bool inquiry_of_finding(const char *folder, struct inquiry *inquiry, struct message *why)
{
    char *json_path = format("%s/finding.json", folder);
    char *path = format("%s/module.spv", folder);
    size_t size = 0;
    char *bytes = read_file(path, SPVMUT_MAX_MODULE_BYTES, &size);
    *inquiry = (struct inquiry){.finding = json_load_file(json_path, 0, NULL)};
    const char *fault = !bytes || !inquiry->finding ? "it needs a module.spv and a finding.json"
                        : json_integer_value(json_object_get(inquiry->finding, "format")) != 1
                            ? "its format is not 1"
                        : !take_target(inquiry) ? "its finding.json names no target that is known"
                                                : NULL;
    if (fault) {
        snprintf(why->text, sizeof why->text, "no finding's folder (%s)", fault);
    } else {
        struct test_case test = test_case_read((uint8_t *)bytes, size);
        struct spvmut_settings *settings = &test.settings;
        const char *env = inquiry_text(inquiry, "env");
        const json_t *listed = json_object_get(inquiry->finding, "flags");
        snprintf(settings->env, sizeof settings->env, "%s", env ? env : "");
        settings->inputs =
            (uint32_t)json_integer_value(json_object_get(inquiry->finding, "inputs"));
        if (inquiry->target.kind == TARGET_VALIDATOR)
            join_flags(listed, settings->val, sizeof settings->val);
        else
            join_flags(listed, inquiry->question.passes.text, sizeof inquiry->question.passes.text);
        inquiry->subject = subject_of(path, test);
        start_at_known_set(inquiry);
        pose(inquiry);
    }
    free(bytes);
    free(path);
    free(json_path);
    return !fault;
}

/* The validator under test must not see a binary in this process. */
static struct subject read_unvalidated(const char *path)
{
    struct input input = read_bytes(path);
    if (!input_is_binary(&input))
        return read_subject(path, input);
    struct test_case test = test_case_read(input.data, input.size);
    free(input.data);
    return subject_of(path, test);
}

/* In the list, "interpreter" stands for the optimizer's check. */
static void choose_drivers(struct inquiry *inquiry)
{
    json_t *names = driver_names_split(devices);
    if (!json_array_size(names))
        refuse("--on needs a driver's name (spirv-mutate drivers lists them)");
    inquiry->also_optimizer = flags || spirv_opt;
    for (size_t i = json_array_size(names); i--;)
        if (!strcmp(json_string_value(json_array_get(names, i)), "interpreter"))
            inquiry->also_optimizer = !json_array_remove(names, i);
    inquiry->drivers = driver_names_join(names);
    inquiry->target = (struct target){*inquiry->drivers ? TARGET_DRIVERS : TARGET_OPTIMIZER,
                                      .on = inquiry->drivers};
    json_decref(names);
}

static void choose_target(struct inquiry *inquiry, const char *script)
{
    bool has_pipeline = flags || spirv_opt || devices;
    struct message why;
    if (has_pipeline + !!checks_validator + !!command + !!script > 1)
        refuse("name one target: --opt, --spirv-opt and --on; or --val; or --command; or a script");
    if (then && !command)
        refuse("--then needs --command");
    if (command && !tool_is_sound(&(struct tool){command, then}, &why))
        refuse("%s", why.text);
    struct target *target = &inquiry->target;
    if (devices)
        choose_drivers(inquiry);
    else if (has_pipeline || checks_validator || command || script)
        *target = (struct target){has_pipeline ? TARGET_OPTIMIZER
                                  : command    ? TARGET_COMMAND
                                  : script     ? TARGET_SCRIPT
                                               : TARGET_VALIDATOR,
                                  .command = command, .then = then, .script = script,
                                  .presumes_valid = target->presumes_valid};
    else if (target->kind == TARGET_COMMAND) /* A finding may come from anyone. */
        refuse("a finding's own command is not run; if you trust it, give it as --command: %s%s%s",
               target->command, target->then ? ", with --then: " : "",
               target->then ? target->then : "");
    target->spirv_opt = spirv_opt;
}

struct inquiry inquiry_read(const char *path, const char *script)
{
    struct inquiry inquiry = {0};
    struct stat status;
    struct message why;
    bool is_folder = !stat(path, &status) && S_ISDIR(status.st_mode);
    if (is_folder && !inquiry_of_finding(path, &inquiry, &why))
        refuse("%s: %s", path, why.text);
    choose_target(&inquiry, script);
    if (!is_folder)
        inquiry.subject =
            checks_validator ? read_unvalidated(path) : read_subject(path, read_bytes(path));
    struct passes *passes = &inquiry.question.passes;
    if (flags)
        set_flags(passes->text, sizeof passes->text, "--opt", flags);
    if (flags && !*passes->text)
        *passes = (struct passes){"-O"};
    pose(&inquiry);
    if (!spirv_opt && (inquiry.target.kind == TARGET_OPTIMIZER || inquiry.also_optimizer))
        check_passes(passes->text);
    return inquiry;
}

void inquiry_free(struct inquiry *inquiry)
{
    subject_free(&inquiry->subject);
    free(inquiry->drivers);
    json_decref(inquiry->finding);
}

void print_flags(const struct question *question)
{
    printf("flags: --target-env=%s ", question->test.settings.env);
    for (const char *at = question->passes.text; *at; at++)
        putchar(*at == ',' ? ' ' : *at);
    putchar('\n');
}
