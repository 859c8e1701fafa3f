/* Prints what a trial's last run left: in the interpreter, or else in `on_device`. */
#pragma once

#include "harnesses/trial.h"

#include <jansson.h>

void print_run(const struct trial *trial, const struct buffer *on_device);
void print_run_json(const struct trial *trial, const struct buffer *on_device);
/* Takes it over. */
void print_json(json_t *object);
