#include "run/parameters.h"

#include "abi.h"
#include "support/floats.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { number_size = 32 };

typedef struct Entry {
  PmParameter parameter;
  char value[number_size];
} Entry;

static PmArena arena;
static PmParameter* parameters;
static const char* error;
static atomic_bool lock;

const PmParameter* pm_parameters(void) {
  return parameters;
}

const char* pm_parameter_error(void) {
  return error;
}

bool pm_is_name(const char* name) {
  for (const char* at = name; *at; ++at) {
    const unsigned lower = (unsigned char)*at | 0x20U;
    const bool letter = (lower >= 'a' && lower <= 'z') || lower >= 0x80 || *at == '_';
    if (!letter && (at == name || *at < '0' || *at > '9'))
      return false;
  }
  return *name != '\0';
}

/// Makes the thread use decimal points until restore_locale.
static locale_t use_c_locale(void) {
  return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void restore_locale(locale_t previous) {
  const locale_t ours = uselocale(previous);
  if (ours != previous)
    freelocale(ours);
}

static void print_number(char* text, double value) {
  const locale_t locale = use_c_locale();
  (void)snprintf(text, number_size, "%.15g", value);
  if (strtod(text, NULL) != value)
    (void)snprintf(text, number_size, "%.17g", value);
  restore_locale(locale);
}

bool pm_read_number(const char* text, double* value) {
  const locale_t locale = use_c_locale();
  char* end = NULL;
  *value = strtod(text, &end);
  restore_locale(locale);
  return end != text && !*end && isfinite(*value);
}

const char* pm_json_number(PmArena* memory, const char* text) {
  double value = 0;
  char* number = pm_read_number(text, &value) ? pm_allocate(memory, number_size) : NULL;
  if (number)
    print_number(number, value);
  return number;
}

static PmParameter** find(const char* name) {
  PmParameter** link = &parameters;
  while (*link && !pm_equal((*link)->name, name))
    link = &(*link)->next;
  return link;
}

static void store(const char* name, double value, bool from_environment) {
  PmParameter** link = find(name);
  if (*link && (*link)->from_environment)
    return;
  Entry* entry = *link ? (Entry*)*link : pm_allocate(&arena, sizeof *entry);
  if (!entry)
    return;
  print_number(entry->value, value);
  if (!*link) {
    entry->parameter = (PmParameter){pm_escape(&arena, name), entry->value, from_environment, NULL};
    *link = &entry->parameter;
  }
}

static const char* trimmed(const char* begin, const char* end) {
  while (begin < end && (unsigned char)*begin <= ' ')
    ++begin;
  while (begin < end && (unsigned char)end[-1] <= ' ')
    --end;
  return pm_copy_span(&arena, begin, (size_t)(end - begin));
}

/// Stores one `name=value`, or returns what is wrong with it.
static const char* read_pair(const char* pair) {
  const char* equals = strchr(pair, '=');
  if (!equals)
    return "is not name=value";
  const char* name = trimmed(pair, equals);
  if (!pm_is_name(name))
    return "needs a name of letters, digits and _ that does not start with a digit";
  double value = 0;
  if (!pm_read_number(equals + 1, &value))
    return "needs a finite number as its value";
  if (*find(name))
    return "repeats a name";
  store(name, value, true);
  return NULL;
}

void pm_read_parameters(void) {
  const char* text = getenv("PM_PARAMS");
  if (!text)
    return;
  for (const char* at = text; *at; at += *at == ',') {
    const char* end = at + strcspn(at, ",");
    const char* pair = trimmed(at, end);
    const char* fault = *pair ? read_pair(pair) : NULL;
    if (fault && !error)
      error = pm_format(&arena, "in PM_PARAMS=\"%s\", \"%s\" %s", text, pair, fault);
    at = end;
  }
}

typedef struct Setting {
  const char* name;
  double value;
} Setting;

static void set_parameter(void* setting) {
  const char* name = ((const Setting*)setting)->name;
  const double value = ((const Setting*)setting)->value;
  if (!name || !pm_is_name(name) || !isfinite(value)) {
    pm_warn("pm_set_parameter(\"%s\", ...) is ignored: it needs a name of letters, digits and _, "
            "and a finite value",
            name ? name : "");
    return;
  }
  pm_lock(&lock);
  store(name, value, false);
  pm_unlock(&lock);
}

void pm_rt_set_parameter(const char* name, double value) {
  pm_with_default_floats(set_parameter, &(Setting){name, value});
}
