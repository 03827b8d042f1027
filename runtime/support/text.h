#pragma once

#include "support/arena.h"

/// A growing string. Unlike stdio it is safe in a signal handler and ignores the locale.
typedef struct PmText {
  PmArena* arena;
  char* data; ///< Terminated, or null while empty.
  size_t length;
  size_t capacity;
} PmText;

/// Part of a string.
typedef struct PmSpan {
  const char* data;
  size_t length;
} PmSpan;

/// Real numbers are kept as whole billionths, which add up exactly in any order.
enum { pm_fixed_one = 1000000000 };

/// Makes room for `length` more bytes, and as many again. False if memory has run out.
bool pm_reserve(PmText* text, size_t length);

void pm_append_span(PmText* text, const char* span, size_t length);

/// Appends `format`, in which `%s` takes a string, and `%u` (decimal), `%x` (16 hexadecimal digits)
/// and `%f` (billionths) take a uint64_t.
void pm_append(PmText* text, const char* format, ...);

/// A new string; the format is that of pm_append.
const char* pm_format(PmArena* arena, const char* format, ...);

/// What goes between the quotes of a JSON string. Bytes that are not UTF-8 become `?`.
const char* pm_escape(PmArena* arena, const char* raw);

/// Writes one line to standard error; the format is that of pm_append. Keeps errno.
void pm_warn(const char* format, ...);
