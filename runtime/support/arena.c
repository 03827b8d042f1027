#include "support/arena.h"

#include <errno.h>
#include <sys/mman.h>

enum { chunk_bytes = 128 * 1024, alignment = 16 };

typedef struct PmChunk {
  struct PmChunk* previous;
  size_t size;
} PmChunk;

static bool add_chunk(PmArena* arena, size_t needed) {
  const int saved_errno = errno;
  const size_t size = pm_max(chunk_bytes, needed + sizeof(PmChunk));
  PmChunk* chunk = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  errno = saved_errno;
  if (chunk == MAP_FAILED) {
    arena->exhausted = true;
    return false;
  }
  *chunk = (PmChunk){arena->chunk, size};
  // In an order that leaves the arena sound, should a signal handler jump out in between.
  arena->chunk = NULL;
  atomic_signal_fence(memory_order_seq_cst);
  arena->used = sizeof(PmChunk);
  atomic_signal_fence(memory_order_seq_cst);
  arena->chunk = chunk;
  return true;
}

void* pm_allocate(PmArena* arena, size_t size) {
  size = (size + alignment - 1) / alignment * alignment;
  if ((!arena->chunk || arena->chunk->size - arena->used < size) && !add_chunk(arena, size))
    return NULL;
  void* memory = (char*)arena->chunk + arena->used;
  arena->used += size;
  return memory;
}

const char* pm_copy_span(PmArena* arena, const char* text, size_t length) {
  char* copy = pm_allocate(arena, length + 1);
  return copy ? memcpy(copy, text, length) : "";
}

const char* pm_copy_text(PmArena* arena, const char* text) {
  return text ? pm_copy_span(arena, text, strlen(text)) : "";
}

void pm_release(PmArena* arena) {
  while (arena->chunk) {
    PmChunk* chunk = arena->chunk;
    arena->chunk = chunk->previous;
    munmap(chunk, chunk->size);
  }
}
