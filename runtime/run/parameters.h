#pragma once

#include "support/text.h"

typedef struct PmParameter {
  const char* name;  ///< Escaped for JSON.
  const char* value; ///< A JSON number.
  bool from_environment;
  struct PmParameter* next;
} PmParameter;

/// Names become variables of the models' expressions. Bytes of UTF-8 count as letters.
bool pm_is_name(const char* name);

/// False unless `text` is all one finite number, with a decimal point in any locale.
bool pm_read_number(const char* text, double* value);

/// The number in `text` as JSON spells it; null unless it is all one finite number.
const char* pm_json_number(PmArena* memory, const char* text);

/// Reads PM_PARAMS.
void pm_read_parameters(void);

/// In the order given.
const PmParameter* pm_parameters(void);

/// What is wrong with PM_PARAMS, or null.
const char* pm_parameter_error(void);
