#include "cli/amber/amber.h"
#include "cli/run_report.h"
#include "cli/subject.h"
#include "cli/text.h"

#include <stdlib.h>

static const char *device;
static int json;

static const struct poptOption table[] = {
    {"on", 0, POPT_ARG_STRING, &device, 0,
     "interpreter (the default), or part of a Vulkan device's name", "DRIVER"},
    {"json", 0, POPT_ARG_NONE, &json, 0, "print every word of every buffer, as JSON", NULL},
    SUBJECT_OPTIONS,
    POPT_AUTOHELP POPT_TABLEEND,
};

static int run_module(const char *path, struct input bytes, struct driver *driver)
{
    struct subject subject = read_subject(path, bytes);
    struct trial trial = {0};
    bool is_defined = subject_run(&subject, &trial, driver);
    const struct buffer *on_device = NULL;
    if (is_defined && driver)
        on_device = run_on_device(path, driver, &subject.test, &trial.program, &trial.launch);
    (json ? print_run_json : print_run)(&trial, on_device);
    trial_release(&trial);
    subject_free(&subject);
    return is_defined ? EXIT_CLEAN : EXIT_INCONCLUSIVE;
}

static int run_file(struct driver *driver, void *path)
{
    struct input bytes = read_bytes(path);
    char *text = decode_text((char *)bytes.data, bytes.size);
    int status;
    if (text && is_amber(path, text)) {
        free(bytes.data);
        status = run_amber(path, text, driver, json);
    } else {
        status = run_module(path, bytes, driver);
    }
    free(text);
    return status;
}

int command_run(int argc, const char **argv)
{
    char *path = parse_arguments(argc, argv, table, "FILE [OPTION...]");
    int status = with_driver(device, run_file, path);
    free(path);
    return status;
}
