/* Judges any program that takes a module. */
#pragma once

#include "harnesses/oracles/optimizer.h"
#include "harnesses/targets/tool.h"

/* For a valid case and a sound tool: a crash, a hang, an invalid output or a wrong value. The
 * symptom suits a signature. `result` keeps the log, and an output that the caller frees. */
struct verdict judge_tool(const struct tool *tool, const struct test_case *test,
                          struct effort effort, struct tool_result *result);
