/// Notices fibers that are switched out of sight, by a library or by assembly. A new fiber soon
/// adds a call path, and does so from memory that is not the thread's stack.

#include "tree/stacks.h"

#include "run/run.h"
#include "support/files.h"
#include "tree/tree.h"

#include <errno.h>
#include <signal.h>

typedef struct Range {
  uintptr_t begin;
  uintptr_t end;
} Range;

static _Thread_local uintptr_t first_frame;
/// As far as it is known.
static _Thread_local Range own_stack;

static bool holds(Range range, uintptr_t address) {
  return address >= range.begin && address < range.end;
}

static bool is_on_signal_stack(void) {
  stack_t stack = {0};
  return sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_ONSTACK);
}

static uintptr_t read_address(const char** text) {
  uintptr_t address = 0;
  for (; (**text >= '0' && **text <= '9') || **text >= 'a'; ++*text)
    address = address * 16 + (uintptr_t)(**text >= 'a' ? **text - 'a' + 10 : **text - '0');
  *text += **text != 0;
  return address;
}

/// Adjoining mappings count as one, since madvise may split a stack. Guard pages do end it.
static Range writable_memory_around(uintptr_t address) {
  PmArena scratch = {0};
  PmText maps = {.arena = &scratch};
  Range found = {0, UINTPTR_MAX};
  Range run = {0};
  // Each line starts `begin-end rw`.
  for (const char* at = pm_read_file("/proc/self/maps", &maps) ? maps.data : ""; *at;) {
    const uintptr_t begin = read_address(&at);
    const uintptr_t end = read_address(&at);
    if (strncmp(at, "rw", 2) == 0)
      run = (Range){begin == run.end ? run.begin : begin, end};
    if (holds(run, address))
      found = run;
    at += strcspn(at, "\n");
    at += *at != 0;
  }
  pm_release(&scratch);
  return found;
}

void pm_note_stack(void) {
  enum { usual_depth = 32768 }; // Spares most threads the reading.
  first_frame = (uintptr_t)__builtin_frame_address(0);
  own_stack = (Range){first_frame - usual_depth, first_frame + usual_depth};
  if (is_on_signal_stack())
    pm_allow_any_stack();
}

void pm_allow_any_stack(void) {
  own_stack = (Range){0, UINTPTR_MAX};
}

void pm_check_stack(const PmThread* thread) {
  const uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
  if (holds(own_stack, frame) || thread->current == thread->root || pm_run.simulated ||
      pm_run.lost_fibers || is_on_signal_stack())
    return;
  const int saved_errno = errno;
  own_stack = writable_memory_around(first_frame);
  if (!holds(own_stack, frame))
    pm_run.lost_fibers = true;
  errno = saved_errno;
}
