#include "harnesses/oracles/tool.h"

#include "harnesses/oracles/refinement.h"

struct verdict judge_tool(const struct tool *tool, const struct test_case *test,
                          struct effort effort, struct tool_result *result)
{
    tool_run(tool, test->module, result);
    if (!result->output.at)
        return result->verdict;
    /* The tool was not told the environment, so any will do. */
    struct test_case plain = {test->module};
    memcpy(plain.settings.env, test->settings.env, sizeof plain.settings.env);
    struct verdict verdict = judge_validity(&plain, result->output);
    struct message why;
    if (verdict.kind && !env_lowest_accepting(result->output, &why))
        return verdict;
    return judge_refinement(test->module, result->output, effort.options, effort.first,
                            effort.sets);
}
