#include "mutator/step_log.h"

#include "mutator/ir/marker.h"
#include "mutator/profiles/profiles.h"

#include <inttypes.h>
#include <stdio.h>

#define LOG_START "spvmut-log 1"

enum {
    MOST_LINE = 256
};

static bool is_among(const step_choices *choices, const struct listed_step *listed)
{
    for (uint32_t i = 0; i < choices->count; i++)
        if (choices->at[i] == listed)
            return true;
    return false;
}

/* Statements hold others, so a replay must know which ones the options left out. */
static char *write_left_out(char *end, const struct menu *menu)
{
    for (uint32_t i = 0; i < step_count && menu && menu->statements.count; i++)
        if (step_list[i].step->write && !is_among(&menu->statements, &step_list[i]))
            end += sprintf(end, "without %s\n", step_list[i].name);
    return end;
}

const char *step_log_write(struct arena *arena, const struct schedule *schedule)
{
    size_t size = 4 * MOST_LINE;
    for (uint32_t i = 0; i < step_count; i++)
        size += step_list[i].step->write ? MOST_LINE : 0;
    for (uint32_t i = 0; i < schedule->attempts.count; i++)
        size +=
            strlen(schedule->attempts.at[i].listed->name) + sizeof "miss  18446744073709551615\n";
    const struct profile *profile = &schedule->profile;
    for (uint32_t i = 0; i < profile->lines.count; i++)
        size += strlen(profile->lines.at[i]) + sizeof "profile \n";
    char *text = arena_alloc(arena, size);
    char *end =
        text + sprintf(text, LOG_START "\nbudget %s\n", budget_text(&schedule->budget).text);
    for (uint32_t i = 0; i < profile->lines.count; i++)
        end += sprintf(end, "profile %s\n", profile->lines.at[i]);
    end += sprintf(end, "max-size %zu\n", schedule->max_size);
    end = write_left_out(end, schedule->menu);
    for (uint32_t i = 0; i < schedule->attempts.count; i++) {
        const struct attempt *attempt = &schedule->attempts.at[i];
        end += sprintf(end, "%s %s %" PRIu64 "\n", attempt->applied ? "step" : "miss",
                       attempt->listed->name, attempt->seed);
    }
    return text;
}

static bool read_try(struct arena *arena, const char *rest, struct schedule *schedule,
                     struct problem *problem)
{
    struct attempt attempt = {0};
    size_t length = strcspn(rest, " ");
    for (uint32_t i = 0; i < step_count; i++)
        if (strlen(step_list[i].name) == length && !memcmp(step_list[i].name, rest, length))
            attempt.listed = &step_list[i];
    if (!attempt.listed)
        return problem_set(problem, "this release has no step '%.*s'",
                           length < 80 ? (int)length : 80, rest);
    rest += length + strspn(rest + length, " ");
    if (!read_number(&rest, UINT64_MAX, &attempt.seed) || *rest)
        return problem_set(problem, "a step's name must be followed by its seed");
    list_push(arena, &schedule->script, attempt);
    return true;
}

static void leave_out(step_choices *statements, const char *name)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < statements->count; i++)
        if (strcmp(statements->at[i]->name, name) != 0)
            statements->at[kept++] = statements->at[i];
    statements->count = kept;
}

static bool read_line(struct profile_reader *reader, const char *line, struct schedule *schedule,
                      struct problem *problem)
{
    uint64_t size;
    if (read_word(&line, "step ") || read_word(&line, "miss "))
        return read_try(reader->arena, line, schedule, problem);
    if (read_word(&line, "budget "))
        return budget_parse(&schedule->budget, line, problem);
    if (read_word(&line, "profile "))
        return (!reader->has_started &&
                profile_set_built_in(reader->arena, reader->profile, line)) ||
               profile_read_line(reader, line, problem);
    if (!read_word(&line, "max-size "))
        return true;
    if (!read_number(&line, SIZE_MAX, &size) || *line)
        return problem_set(problem, "max-size takes a number");
    schedule->max_size = (size_t)size;
    return true;
}

bool step_log_read(struct arena *arena, const char *text, struct schedule *schedule,
                   struct problem *problem)
{
    bool has_started = false;
    struct profile_reader reader = {arena, &schedule->profile};
    struct menu *menu = arena_zeroed(arena, struct menu, 1);
    for (uint32_t i = 0; i < step_count; i++)
        menu_add(arena, menu, &step_list[i]);
    schedule->menu = menu;
    for (uint32_t number = 1; *text; number++, text += *text == '\n') {
        text += strspn(text, " \t");
        size_t length = strcspn(text, "\n");
        char *line = memcpy(arena_alloc(arena, length + 1), text, length);
        text += length;
        for (line[length] = '\0'; length && strchr(" \t\r", line[length - 1]);)
            line[--length] = '\0';
        struct problem why;
        if (*line && !has_started && strcmp(line, LOG_START) != 0)
            break;
        has_started |= *line;
        const char *name = line;
        if (read_word(&name, "without "))
            leave_out(&menu->statements, name);
        if (!read_line(&reader, line, schedule, &why))
            return problem_set(problem, "line %u: %.200s", number, why.text);
    }
    return has_started || problem_set(problem, "it does not start with '" LOG_START "'");
}
