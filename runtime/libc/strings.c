/// The runtime's own string functions. A program may define any of libc's, with counters in it or
/// with another meaning, so cmake/EmbedRuntime.cmake sends each call of NAME to pm_libc_NAME if
/// there is one. That includes the calls which the compiler adds. None of these reads the locale.

#include <stddef.h>

// NOLINTNEXTLINE(readability-identifier-naming, bugprone-reserved-identifier): libc's own name.
extern char** __environ;

void* pm_libc_memcpy(void* to, const void* from, size_t size) {
  typedef char Chunk __attribute__((vector_size(16), aligned(1)));
  size_t i = 0;
  for (; size - i >= sizeof(Chunk); i += sizeof(Chunk))
    *(Chunk*)((char*)to + i) = *(const Chunk*)((const char*)from + i);
  for (; i < size; ++i)
    ((char*)to)[i] = ((const char*)from)[i];
  return to;
}

void* pm_libc_memset(void* to, int byte, size_t size) {
  for (size_t i = 0; i < size; ++i)
    ((char*)to)[i] = (char)byte;
  return to;
}

void* pm_libc_memchr(const void* bytes, int byte, size_t size) {
  for (const char* at = bytes; size; ++at, --size)
    if (*at == (char)byte)
      return (void*)at;
  return NULL;
}

int pm_libc_memcmp(const void* a, const void* b, size_t size) {
  for (const unsigned char *left = a, *right = b; size; ++left, ++right, --size)
    if (*left != *right)
      return *left - *right;
  return 0;
}

int pm_libc_bcmp(const void* a, const void* b, size_t size) {
  return pm_libc_memcmp(a, b, size);
}

void* pm_libc_memmem(const void* bytes, size_t size, const void* part, size_t length) {
  for (const char* at = bytes; size >= length && size; ++at, --size)
    if (pm_libc_memcmp(at, part, length) == 0)
      return (void*)at;
  return NULL;
}

size_t pm_libc_strlen(const char* text) {
  size_t length = 0;
  while (text[length])
    ++length;
  return length;
}

int pm_libc_strncmp(const char* a, const char* b, size_t length) {
  for (; length && (*a || *b); ++a, ++b, --length)
    if (*a != *b)
      return (unsigned char)*a - (unsigned char)*b;
  return 0;
}

int pm_libc_strcmp(const char* a, const char* b) {
  return pm_libc_strncmp(a, b, (size_t)-1);
}

static int lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : (unsigned char)letter;
}

int pm_libc_strncasecmp(const char* a, const char* b, size_t length) {
  for (; length && (*a || *b); ++a, ++b, --length)
    if (lower_case(*a) != lower_case(*b))
      return lower_case(*a) - lower_case(*b);
  return 0;
}

char* pm_libc_strchr(const char* text, int letter) {
  for (; *text != (char)letter; ++text)
    if (!*text)
      return NULL;
  return (char*)text;
}

char* pm_libc_strrchr(const char* text, int letter) {
  const char* last = NULL;
  do
    last = *text == (char)letter ? text : last;
  while (*text++);
  return (char*)last;
}

char* pm_libc_strstr(const char* text, const char* part) {
  for (const size_t length = pm_libc_strlen(part); pm_libc_strncmp(text, part, length) != 0; ++text)
    if (!*text)
      return NULL;
  return (char*)text;
}

size_t pm_libc_strspn(const char* text, const char* letters) {
  size_t length = 0;
  while (text[length] && pm_libc_strchr(letters, text[length]))
    ++length;
  return length;
}

size_t pm_libc_strcspn(const char* text, const char* letters) {
  size_t length = 0;
  while (!pm_libc_strchr(letters, text[length]))
    ++length;
  return length;
}

char* pm_libc_getenv(const char* name) {
  const size_t length = pm_libc_strlen(name);
  for (char** entry = __environ; entry && *entry; ++entry)
    if (pm_libc_strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
      return *entry + length + 1;
  return NULL;
}
