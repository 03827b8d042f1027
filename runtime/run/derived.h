#pragma once

#include "support/text.h"

/// A value that follows from the parameters. Its texts are ready for JSON.
typedef struct PmDerived {
  const char* name;
  const char* value;
  const char* definition;
  struct PmDerived* next;
} PmDerived;

/// Reads PM_DERIVED.
void pm_read_derived(void);

/// In the order given.
const PmDerived* pm_derived(void);

/// What is wrong with PM_DERIVED, or null.
const char* pm_derived_error(void);

/// Returns false, and keeps the earlier value, if the name is in the list.
bool pm_append_derived(PmArena* arena, PmDerived** list, PmDerived derived);
