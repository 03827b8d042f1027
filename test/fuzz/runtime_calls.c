/// Calls the runtime's parsers. They run once in a real process, so their sources are included
/// here, where their state can be reset.

// NOLINTBEGIN(bugprone-suspicious-include)
#define error derived_error
#include "run/derived.c"
#undef error
#include "run/parameters.c"
// NOLINTEND(bugprone-suspicious-include)

#include "dump/profile.h"

// In place of support/arena.c, so that AddressSanitizer sees where each allocation ends.

typedef struct PmChunk {
  struct PmChunk* previous;
  _Alignas(16) char data[];
} PmChunk;

void* pm_allocate(PmArena* arena, size_t size) {
  PmChunk* chunk = calloc(1, sizeof *chunk + size);
  chunk->previous = arena->chunk;
  arena->chunk = chunk;
  return chunk->data;
}

const char* pm_copy_span(PmArena* arena, const char* text, size_t length) {
  return memcpy(pm_allocate(arena, length + 1), text, length);
}

const char* pm_copy_text(PmArena* arena, const char* text) {
  return text ? pm_copy_span(arena, text, strlen(text)) : "";
}

void pm_release(PmArena* arena) {
  while (arena->chunk) {
    PmChunk* chunk = arena->chunk;
    arena->chunk = chunk->previous;
    free(chunk);
  }
}

/// Keeps the text in the environment without a copy, of which setenv would hoard one for each.
static void set_variable(PmArena* memory, const char* name, const char* text) {
  putenv((char*)pm_format(memory, "%s=%s", name, text));
}

char* pm_fuzz_parameters(const char* text, bool* is_accepted) {
  PmProfile profile = {.host = "", .build = ""};
  set_variable(&profile.arena, "PM_PARAMS", text);
  set_variable(&profile.arena, "PM_DERIVED", text);
  pm_read_parameters();
  pm_read_derived();
  unsetenv("PM_PARAMS");
  unsetenv("PM_DERIVED");
  *is_accepted = (parameters && !error) || (values && !derived_error);

  profile.parameters = parameters;
  profile.derived = values;
  profile.parameter_error = error ? pm_escape(&profile.arena, error) : NULL;
  PmText json = {.arena = &profile.arena};
  pm_write_profile(&profile, &json);
  char* dump = strdup(json.data);

  parameters = NULL;
  values = NULL;
  error = derived_error = NULL;
  pm_release(&arena);
  pm_release(&derived_arena);
  pm_release(&profile.arena);
  return dump;
}

bool pm_fuzz_merge(const char* text) {
  // The ranks after those of seeds/part.pm.json.
  PmProfile profile = {.ranks = 4, .first_rank = 2, .rank_count = 2, .host = "", .build = ""};
  const bool merged = pm_merge_profile(&profile, text);
  PmText json = {.arena = &profile.arena};
  pm_write_profile(&profile, &json);
  pm_release(&profile.arena);
  return merged;
}
