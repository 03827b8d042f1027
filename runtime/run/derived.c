#include "run/derived.h"

#include "run/parameters.h"

#include <stdlib.h>

static PmArena derived_arena;
static PmDerived* values;
static const char* error;

const PmDerived* pm_derived(void) {
  return values;
}

const char* pm_derived_error(void) {
  return error;
}

bool pm_append_derived(PmArena* arena, PmDerived** list, PmDerived derived) {
  for (; *list; list = &(*list)->next)
    if (pm_equal((*list)->name, derived.name))
      return false;
  derived.next = NULL;
  *list = pm_allocate(arena, sizeof derived);
  if (*list)
    **list = derived;
  return true;
}

/// Stores one `name=value=definition`, or returns what is wrong with it.
static const char* read_entry(const char* entry) {
  PmArena* arena = &derived_arena;
  const char* first = strchr(entry, '=');
  const char* second = first ? strchr(first + 1, '=') : NULL;
  if (!second || !second[1])
    return "is not name=value=definition";
  const char* name = pm_copy_span(arena, entry, (size_t)(first - entry));
  if (!pm_is_name(name))
    return "needs a name of letters, digits and _ that does not start with a digit";
  const char* value =
      pm_json_number(arena, pm_copy_span(arena, first + 1, (size_t)(second - first - 1)));
  if (!value)
    return "needs a finite number as its value";
  const PmDerived derived = {pm_escape(arena, name), value, pm_escape(arena, second + 1), NULL};
  return pm_append_derived(arena, &values, derived) ? NULL : "repeats a name";
}

void pm_read_derived(void) {
  for (const char* at = getenv("PM_DERIVED"); at && *at; at += *at == ';') {
    const size_t length = strcspn(at, ";");
    const char* entry = pm_copy_span(&derived_arena, at, length);
    const char* fault = *entry ? read_entry(entry) : NULL;
    if (fault && !error)
      error = pm_format(&derived_arena, "in PM_DERIVED, \"%s\" %s, and is left out", entry, fault);
    at += length;
  }
}
