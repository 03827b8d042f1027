/// Decides when a loop has run long enough. Of the slices in which it ran, the first third is
/// warm-up. It is steady once the other two thirds agree in their time per block.

#include "probe/probe.h"
#include "run/host.h"
#include "run/run.h"
#include "support/clock.h"
#include "support/floats.h"

enum { fewest_slices = 9 };
/// About what repeated runs differ by on a quiet machine.
static const double tolerance = 0.03;
/// Shorter stretches agree by chance, between two interrupts or changes of the clock rate.
static const double least_nanoseconds = 1e8;

typedef struct Watched {
  const char* id;
  uint64_t from_call; ///< Of the call path that has it.
  atomic_bool steady;
  struct Watched* next;
} Watched;

static Watched* watched;

void pm_watch_loops(const char* ids) {
  while (ids && *(ids += strspn(ids, ", "))) {
    Watched* loop = pm_allocate(&pm_run.arena, sizeof *loop);
    if (!loop)
      return;
    const size_t id_length = strcspn(ids, "@, ");
    loop->id = pm_copy_span(&pm_run.arena, ids, id_length);
    ids += id_length;
    if (*ids == '@') {
      ++ids;
      loop->from_call = pm_read_size(&ids);
      if (!loop->from_call || strcspn(ids, ", ")) {
        if (pm_run.rank == 0)
          pm_warn("PM_PROBE_LOOPS is ignored, and the probe takes all its time: \"%s@\" must be "
                  "followed by the number of a call, from 1",
                  loop->id);
        watched = NULL;
        return;
      }
    }
    loop->next = watched;
    watched = loop;
  }
}

bool pm_loops_are_steady(void) {
  for (const Watched* loop = watched; loop; loop = loop->next)
    if (!loop->steady)
      return false;
  return watched != NULL;
}

static uint64_t all_blocks(const PmNode* node, uint32_t slice) {
  uint64_t blocks = 0;
  for (const PmNode* owner = node; owner; owner = pm_next_owner(node, owner))
    for (uint32_t counter = 0; counter < owner->region->counter_count; ++counter)
      blocks += pm_blocks_in_slice(owner, counter, slice);
  return blocks;
}

static bool is_steady(const PmNode* node, const PmNode* owner, uint32_t counter) {
  const PmHistory* history = node->history;
  uint32_t active[pm_most_slices];
  uint32_t count = 0;
  for (uint32_t slice = 0; slice < history->slices; ++slice)
    if (pm_blocks_in_slice(owner, counter, slice))
      active[count++] = slice;
  if (count < fewest_slices)
    return false;
  double ticks[3] = {0};
  double blocks[3] = {0};
  for (uint32_t i = 0; i < count; ++i) {
    ticks[3 * i / count] += (double)(history->ticks[active[i] + 1] - history->ticks[active[i]]);
    blocks[3 * i / count] += (double)all_blocks(node, active[i]);
  }
  const double change = ticks[2] / blocks[2] / (ticks[1] / blocks[1]) - 1;
  return change < tolerance && change > -tolerance &&
         (ticks[0] + ticks[1] + ticks[2]) * pm_nanoseconds_per_tick() >= least_nanoseconds;
}

static void judge(Watched* loop, const PmNode* node, const PmNode* owner, PmArena* scratch) {
  const PmRegion* region = owner->region;
  if (pm_visits(node) < loop->from_call || strncmp(loop->id, region->id, strlen(region->id)) != 0)
    return;
  for (uint32_t i = 0; i < region->counter_count; ++i)
    if (is_steady(node, owner, i) && pm_equal(loop->id, pm_counter_id(scratch, region, i)))
      loop->steady = true;
}

static void judge_all(void* argument) {
  const PmNode* node = argument;
  PmArena scratch = {0};
  for (Watched* loop = watched; loop; loop = loop->next)
    for (const PmNode* owner = node; owner && !loop->steady; owner = pm_next_owner(node, owner))
      judge(loop, node, owner, &scratch);
  pm_release(&scratch);
}

void pm_judge_loops(const PmNode* node) {
  if (watched)
    pm_with_default_floats(judge_all, (void*)node);
}
