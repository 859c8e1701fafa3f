/* The page's charts and table of steps, from a hunt's CSV files. */
#include "cli/report/page.h"
#include "cli/report/stored.h"
#include "cli/report/template.h"
#include "cli/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_POINTS = 500,
    CHART_UNITS = 1000, /* of the view box, each way */
};

static json_t *split_fields(char *line)
{
    json_t *fields = json_array();
    for (const char *field; (field = strsep(&line, ","));)
        json_array_append_new(fields, json_string_nocheck(field));
    return fields;
}

/* Objects by the header's names. A line that a kill cut short is left out. */
static json_t *read_rows(const char *folder, const char *name)
{
    size_t size;
    char *bytes = stored_file(folder, name, &size);
    char *text = bytes ? decode_text(bytes, size) : NULL;
    json_t *rows = json_array();
    json_t *header = NULL;
    char *rest = text;
    for (char *line; text && (line = strtok_r(rest, "\n", &rest));) {
        json_t *fields = split_fields(line);
        header = header ? header : json_incref(fields);
        if (fields != header && json_array_size(fields) == json_array_size(header)) {
            json_t *row = json_object();
            for (size_t i = 0; i < json_array_size(header); i++)
                json_object_set(row, json_string_value(json_array_get(header, i)),
                                json_array_get(fields, i));
            json_array_append_new(rows, row);
        }
        json_decref(fields);
    }
    json_decref(header);
    free(text);
    free(bytes);
    return rows;
}

static double number_in(const json_t *row, const char *column)
{
    double number = strtod(stored_text(row, column), NULL);
    return number > 0 && number < 1e18 ? number : 0;
}

static double highest(const json_t *rows, const char *column)
{
    double most = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        most = fmax(most, number_in(json_array_get(rows, i), column));
    return most;
}

static json_t *duration(double seconds)
{
    return template_text(seconds < 120    ? format("%.0f s", seconds)
                         : seconds < 7200 ? format("%.3g min", seconds / 60)
                                          : format("%.1f h", seconds / 3600));
}

/* A round number whose half is whole, and at least this. */
static double axis_top(double most)
{
    double unit = 2 * pow(10, floor(log10(fmax(most / 4, 1))));
    return fmax(ceil(most / unit), 1) * unit;
}

static json_t *chart_of(const json_t *rows, const char *column, const char *title)
{
    size_t count = json_array_size(rows);
    double seconds = fmax(highest(rows, "seconds"), 1);
    double top = axis_top(highest(rows, column));
    json_t *points = json_array();
    for (size_t i = 0; i < count; i++) {
        const json_t *row = json_array_get(rows, i);
        if (i % (count / MAX_POINTS + 1) == 0 || i + 1 == count)
            json_array_append_new(
                points, json_pack("{sf sf}", "x", CHART_UNITS * number_in(row, "seconds") / seconds,
                                  "y", CHART_UNITS * (1 - number_in(row, column) / top)));
    }
    return json_pack("{ss so so so so so so}", "title", title, "points", points, "last",
                     page_number(number_in(json_array_get(rows, count - 1), column)), "top",
                     page_number(top), "half", page_number(top / 2), "half_time",
                     duration(seconds / 2), "time", duration(seconds));
}

void page_add_progress(json_t *page, const char *folder)
{
    json_t *rows = read_rows(folder, "progress.csv");
    if (json_array_size(rows))
        json_object_set_new(page, "progress",
                            json_pack("{so so so s[oo]}", "time",
                                      duration(highest(rows, "seconds")), "runs",
                                      page_number(highest(rows, "runs")), "corpus",
                                      page_number(highest(rows, "corpus")), "charts",
                                      chart_of(rows, "coverage", "Coverage"),
                                      chart_of(rows, "findings", "Findings")));
    json_decref(rows);
}

static int compare_steps(const void *a, const void *b)
{
    static const char *const columns[] = {"findings", "kept", "applied"};
    const json_t *first = *(json_t *const *)a;
    const json_t *second = *(json_t *const *)b;
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
        if (number_in(first, columns[i]) != number_in(second, columns[i]))
            return number_in(first, columns[i]) < number_in(second, columns[i]) ? 1 : -1;
    return strcmp(stored_text(first, "step"), stored_text(second, "step"));
}

void page_add_steps(json_t *page, const char *folder)
{
    json_t *rows = read_rows(folder, "steps.csv");
    page_sort(rows, compare_steps);
    double most_kept = fmax(highest(rows, "kept"), 1);
    json_t *steps = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        double applied = number_in(row, "applied");
        double kept = number_in(row, "kept");
        json_array_append_new(
            steps,
            json_pack("{so so so so sf sf}", "step", json_string_nocheck(stored_text(row, "step")),
                      "applied", page_number(applied), "kept", page_number(kept), "found",
                      page_number(number_in(row, "findings")), "rate",
                      1000 * kept / fmax(applied, 1), "bar", 100 * kept / most_kept));
    }
    json_object_update_new(
        page, json_pack("{so sb}", "steps", steps, "has_steps", json_array_size(steps) > 0));
    json_decref(rows);
}
