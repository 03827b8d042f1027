#pragma once

#include "support/basics.h"

/// Memory straight from the kernel: the program's malloc may be instrumented or interrupted by the
/// signal that we dump in, and its heap should look as it does without us.
typedef struct PmArena {
  struct PmChunk* chunk;
  size_t used;
  bool exhausted; ///< An allocation has failed.
} PmArena;

/// Zeroed memory, or null. Keeps errno.
void* pm_allocate(PmArena* arena, size_t size);

/// A terminated copy of `length` bytes; empty if memory ran out.
const char* pm_copy_span(PmArena* arena, const char* text, size_t length);

/// As pm_copy_span; null counts as empty.
const char* pm_copy_text(PmArena* arena, const char* text);

void pm_release(PmArena* arena);
