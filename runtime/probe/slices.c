/// Cuts a call path's exclusive time into stretches. When they are too many, neighbours merge.

#include "probe/probe.h"

enum { shortest_slice_ticks = 100000 };

static uint64_t* row_of(const PmNode* owner, uint32_t row) {
  return &owner->history->counters[(size_t)row * owner->region->counter_count];
}

static uint64_t working_ticks(const PmNode* node) {
  return node->ticks - node->waited_ticks;
}

static void merge_neighbours(PmNode* node) {
  PmHistory* history = node->history;
  history->slices /= 2;
  for (uint32_t row = 1; row <= history->slices; ++row) {
    history->ticks[row] = history->ticks[(size_t)2 * row];
    for (const PmNode* owner = node; owner; owner = pm_next_owner(node, owner))
      if (owner->history)
        memcpy(row_of(owner, row), row_of(owner, 2 * row),
               owner->region->counter_count * sizeof(uint64_t));
  }
  history->least_ticks = history->ticks[history->slices] / history->slices;
}

static bool add_history(PmThread* thread, PmNode* owner) {
  if (!owner->history)
    owner->history =
        pm_thread_allocate(thread, sizeof(PmHistory) + sizeof(uint64_t) * (pm_most_slices + 1) *
                                                           owner->region->counter_count);
  return owner->history != NULL;
}

static void write_last_row(PmThread* thread, PmNode* node) {
  const uint32_t row = node->history->slices;
  node->history->ticks[row] = working_ticks(node);
  for (PmNode* owner = node; owner; owner = pm_next_owner(node, owner))
    if (add_history(thread, owner))
      for (uint32_t i = 0; i < owner->region->counter_count; ++i)
        row_of(owner, row)[i] = pm_counted(owner, i);
}

bool pm_extend_slices(PmThread* thread, PmNode* node) {
  const PmHistory* known = node->history;
  const uint64_t due = known ? known->ticks[known->slices] + known->least_ticks : 0;
  if (working_ticks(node) < pm_max(due, shortest_slice_ticks) || !add_history(thread, node))
    return false;
  PmHistory* history = node->history;
  history->least_ticks = pm_max(history->least_ticks, shortest_slice_ticks);
  ++history->slices;
  write_last_row(thread, node);
  if (history->slices == pm_most_slices)
    merge_neighbours(node);
  return true;
}

void pm_close_slices(PmThread* thread, PmNode* node) {
  PmHistory* history = node->history;
  // A short remainder joins the slice before it.
  history->slices +=
      working_ticks(node) >= history->ticks[history->slices] + history->least_ticks / 2;
  write_last_row(thread, node);
}

uint64_t pm_blocks_in_slice(const PmNode* owner, uint32_t counter, uint32_t slice) {
  if (!owner->history)
    return 0;
  const PmCounter* kind = &owner->region->counters[counter];
  return pm_blocks(kind, row_of(owner, slice + 1)[counter]) -
         pm_blocks(kind, row_of(owner, slice)[counter]);
}
