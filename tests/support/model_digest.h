/* Comparing models. Include it after cmocka.h. */
#pragma once

#include "engine/model/model.h"

/* A hash of all that anyone can see of a MODEL_FULL model: every view and its JSON summary. */
uint64_t model_digest(const Model *model);
