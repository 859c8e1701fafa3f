#include "cli/reduce/cuts.h"

/* Those that take most come first, and each group ends by clearing away what it has left unused. */
const struct cut cuts[] = {
    {cut_construct, 1},      {cut_unused, 1},
    {cut_to_constant, 3},    {cut_branch, 4},
    {cut_loop, 2},           {cut_edge, 1},
    {cut_unused, 1},         {cut_to_feeder, 5},
    {cut_to_earlier, 2},     {cut_operand, 6},
    {cut_to_conversion, 3},  {cut_atomic, 1},

    {cut_to_return, 1},      {cut_unused, 1},
    {cut_specialization, 1}, {cut_twin, 3},
    {cut_last_operand, 1},   {cut_member, 1},
    {cut_literal, 3},        {cut_hint, 1},
    {cut_unused, 1},         {0},
};
