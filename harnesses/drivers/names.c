#include "harnesses/drivers/names.h"

#include "harnesses/drivers/job.h"
#include "harnesses/support/files.h"

static void add_once(json_t *names, const char *name, size_t length)
{
    json_t *added = json_stringn_nocheck(name, length);
    bool is_new = length > 0;
    for (size_t i = 0; i < json_array_size(names); i++)
        is_new &= !json_equal(json_array_get(names, i), added);
    if (is_new)
        json_array_append(names, added);
    json_decref(added);
}

json_t *driver_names_split(const char *text)
{
    json_t *names = json_array();
    while (*(text += strspn(text, ", "))) {
        size_t length = 0;
        for (int depth = 0; text[length] && (text[length] != ',' || depth > 0); length++)
            depth += (text[length] == '(') - (text[length] == ')');
        add_once(names, text, length);
        text += length;
    }
    return names;
}

char *driver_names_join(const json_t *names)
{
    char *list = format("%s", "");
    for (size_t i = 0; i < json_array_size(names); i++) {
        char *longer =
            format("%s%s%s", list, i ? "," : "", json_string_value(json_array_get(names, i)));
        free(list);
        list = longer;
    }
    return list;
}

bool driver_greeting_is_good(struct worker *worker, struct message *why)
{
    const char *complaint = worker->failure ? NULL : packet_take_text(&worker->reply);
    char *log = worker_take_log(worker);
    const char *said = log ? log : "";
    if (complaint)
        snprintf(why->text, sizeof why->text, "%s", complaint);
    else
        snprintf(why->text, sizeof why->text, "the driver %s while it started",
                 worker->failure == ANSWER_HANG ? "hung" : "failed");
    fputs(said, stderr);
    free(log);
    if (*why->text)
        worker_stop(worker);
    return !*why->text;
}

/* What follows in parentheses changes with the driver's version, so it goes if it can. */
static size_t short_length(const json_t *devices, const char *name)
{
    const char *details = strstr(name, " (");
    size_t length = details ? (size_t)(details - name) : strlen(name);
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const char *other = json_string_value(json_array_get(devices, i));
        if (other != name && memmem(other, strlen(other), name, length))
            return strlen(name);
    }
    return length;
}

json_t *driver_names_of_devices(struct message *why)
{
    struct worker worker = worker_new(configuration_named(NULL, ""));
    worker_start(&worker, DRIVER_WORKER, NULL);
    workers_wait(&(struct worker *){&worker}, 1);
    json_t *devices = json_array();
    if (driver_greeting_is_good(&worker, why)) {
        snprintf(why->text, sizeof why->text, "no Vulkan device can be opened");
        for (const char *name; *(name = packet_take_text(&worker.reply));)
            add_once(devices, name, strlen(name));
    }
    worker_free(&worker);
    json_t *names = json_array();
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const char *name = json_string_value(json_array_get(devices, i));
        add_once(names, name, short_length(devices, name));
    }
    json_decref(devices);
    return names;
}
