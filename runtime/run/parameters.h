#pragma once

#include "support/text.h"

typedef struct PmParameter {
  const char* name;  ///< Escaped for JSON.
  const char* value; ///< A JSON number.
  bool from_environment;
  struct PmParameter* next;
} PmParameter;

/// Reads PM_PARAMS.
void pm_read_parameters(void);

/// In the order given.
const PmParameter* pm_parameters(void);

/// What is wrong with PM_PARAMS, or null.
const char* pm_parameter_error(void);
