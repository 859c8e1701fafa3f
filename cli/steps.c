#include "cli/command.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

static int as_json;

static const struct poptOption table[] = {
    {"json", 0, POPT_ARG_NONE, &as_json, 0,
     "print an array of {name, level, family, covers, summary}", NULL},
    POPT_AUTOHELP POPT_TABLEEND,
};

static json_t *step_to_json(const struct spvmut_step_info *step)
{
    json_t *covers = json_array();
    for (const char *name = step->covers; *(name += strspn(name, " ")); name += strcspn(name, " "))
        json_array_append_new(covers, json_stringn(name, strcspn(name, " ")));
    return json_pack("{ss ss ss so ss}", "name", step->name, "level", step->level, "family",
                     step->family, "covers", covers, "summary", step->summary);
}

int command_steps(int argc, const char **argv)
{
    parse_arguments(argc, argv, table, NULL);
    json_t *steps = json_array();
    struct spvmut_step_info step;
    for (size_t i = 0; spvmut_describe_step(i, &step); i++) {
        if (as_json)
            json_array_append_new(steps, step_to_json(&step));
        else
            printf("%-26s %-11s %-13s %s\n", step.name, step.level, step.family, step.summary);
    }
    if (as_json) {
        json_dumpf(steps, stdout, JSON_INDENT(2));
        putchar('\n');
    }
    json_decref(steps);
    return EXIT_CLEAN;
}
