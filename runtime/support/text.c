#include "support/text.h"

#include "support/files.h"

#include <errno.h>
#include <stdarg.h>
#include <unistd.h>

bool pm_reserve(PmText* text, size_t length) {
  if (text->length + length < text->capacity)
    return true;
  const size_t capacity = 2 * (text->length + length) + 32;
  char* data = pm_allocate(text->arena, capacity);
  if (!data)
    return false;
  if (text->data)
    memcpy(data, text->data, text->length);
  text->data = data;
  text->capacity = capacity;
  return true;
}

void pm_append_span(PmText* text, const char* span, size_t length) {
  if (!pm_reserve(text, length))
    return;
  memcpy(text->data + text->length, span, length);
  text->length += length;
}

static void append_digits(PmText* text, uint64_t value, unsigned base, size_t width) {
  char digits[20];
  size_t count = 0;
  for (; value || count < width; value /= base)
    digits[sizeof digits - ++count] = "0123456789abcdef"[value % base];
  pm_append_span(text, digits + sizeof digits - count, count);
}

static void append_list(PmText* text, const char* format, va_list arguments) {
  for (const char* mark; (mark = strchr(format, '%')); format = mark + 2) {
    pm_append_span(text, format, (size_t)(mark - format));
    if (mark[1] == 's') {
      const char* string = va_arg(arguments, const char*);
      pm_append_span(text, string, strlen(string));
      continue;
    }
    const uint64_t value = va_arg(arguments, uint64_t);
    if (mark[1] == 'x') {
      append_digits(text, value, 16, 16);
    } else if (mark[1] == 'u') {
      append_digits(text, value, 10, 1);
    } else {
      append_digits(text, value / pm_fixed_one, 10, 1);
      pm_append_span(text, ".", 1);
      append_digits(text, value % pm_fixed_one, 10, 9);
    }
  }
  pm_append_span(text, format, strlen(format));
}

void pm_append(PmText* text, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append_list(text, format, arguments);
  va_end(arguments);
}

const char* pm_format(PmArena* arena, const char* format, ...) {
  PmText text = {.arena = arena};
  va_list arguments;
  va_start(arguments, format);
  append_list(&text, format, arguments);
  va_end(arguments);
  return text.data ? text.data : "";
}

/// Length of the well-formed multi-byte character at `bytes`, or 0.
static size_t utf8_length(const unsigned char* bytes) {
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
    return 0;
  const size_t length = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
  uint32_t code = bytes[0] & (0x7fU >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((bytes[i] & 0xc0U) != 0x80)
      return 0;
    code = code << 6U | (bytes[i] & 0x3fU);
  }
  const bool surrogate = code >= 0xd800 && code < 0xe000;
  return code < smallest[length] || code > 0x10ffff || surrogate ? 0 : length;
}

const char* pm_escape(PmArena* arena, const char* raw) {
  PmText text = {.arena = arena};
  while (*raw) {
    const char* plain = raw;
    while (*raw >= ' ' && *raw <= '~' && *raw != '"' && *raw != '\\')
      ++raw;
    pm_append_span(&text, plain, (size_t)(raw - plain));
    const unsigned char byte = (unsigned char)*raw;
    if (!byte)
      break;
    const size_t length = byte < 0x80 ? 1 : utf8_length((const unsigned char*)raw);
    if (byte < ' ') {
      pm_append_span(&text, "\\u", 2);
      append_digits(&text, byte, 16, 4);
    } else {
      if (byte == '"' || byte == '\\')
        pm_append_span(&text, "\\", 1);
      pm_append_span(&text, length ? raw : "?", pm_max(length, 1));
    }
    raw += pm_max(length, 1);
  }
  return text.data ? text.data : "";
}

void pm_warn(const char* format, ...) {
  const int saved_errno = errno;
  PmArena arena = {0};
  PmText line = {.arena = &arena};
  pm_append(&line, "PriorModel: ");
  va_list arguments;
  va_start(arguments, format);
  append_list(&line, format, arguments);
  va_end(arguments);
  pm_append(&line, "\n");
  pm_write_all(STDERR_FILENO, &line);
  pm_release(&arena);
  errno = saved_errno;
}
