#include "cli/amber/amber.h"
#include "cli/device.h"
#include "cli/results/record.h"
#include "cli/run_report.h"
#include "cli/subject.h"
#include "cli/text.h"

#include <stdlib.h>

static const char *driver, *results;
static int json;

static const struct poptOption table[] = {
    {"on", 0, POPT_ARG_STRING, &driver, 0,
     "interpreter (the default), a configuration, or part of a device's name", "DRIVER"},
    {"json", 0, POPT_ARG_NONE, &json, 0, "print every word of every buffer, as JSON", NULL},
    {"results", 0, POPT_ARG_STRING, &results, 0,
     "run files and folders of modules on drivers, and add to this file, for compare", "FILE"},
    SUBJECT_OPTIONS,
    POPT_AUTOHELP POPT_TABLEEND,
};

static int run_module(const char *path, struct input bytes, struct panel *device)
{
    struct subject subject = read_subject(path, bytes);
    struct trial trial = {0};
    bool is_defined = subject_run(&subject, &trial, device);
    struct job job = job_for_trial(&trial, subject.test.settings.env, true);
    struct device_run run = run_on_device(path, is_defined ? device : NULL, &job);
    (json ? print_run_json : print_run)(&trial, run.buffers);
    device_run_free(&run);
    trial_release(&trial);
    subject_free(&subject);
    return is_defined ? EXIT_CLEAN : EXIT_INCONCLUSIVE;
}

static int run_file(const char *path)
{
    struct panel *device = open_device(driver);
    struct input bytes = read_bytes(path);
    char *text = decode_text((char *)bytes.data, bytes.size);
    int status;
    if (text && is_amber(path, text)) {
        free(bytes.data);
        status = run_amber(path, text, device, json);
    } else {
        status = run_module(path, bytes, device);
    }
    free(text);
    panel_close(device);
    return status;
}

int command_run(int argc, const char **argv)
{
    json_t *paths = parse_arguments_with_files(argc, argv, table, "FILE [OPTION...]");
    if (!results && json_array_size(paths) > 1)
        refuse("%s: unexpected argument (several files need --results)",
               json_string_value(json_array_get(paths, 1)));
    if (results && (json || subject_has_input_options()))
        refuse("--results takes only --on and --target-env (mark --inputs sets a module's inputs)");
    int status = results ? record_results(paths, subject_env(), driver, results)
                         : run_file(json_string_value(json_array_get(paths, 0)));
    json_decref(paths);
    return status;
}
