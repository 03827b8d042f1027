#include "dump/profile.h"
#include "probe/probe.h"
#include "run/cores.h"
#include "run/run.h"
#include "support/clock.h"
#include "tree/tree.h"

typedef struct Collector {
  PmProfile* profile;
  PmThread* thread;
  double nanoseconds_per_tick;
  double clock_cost;
  bool in_team;      ///< Within a parallel region.
  double team_ticks; ///< That the thread has worked in it.
} Collector;

static PmMetric time_metric(void) {
  return pm_run.simulated ? pm_metric_simulated_time : pm_metric_time;
}

static PmTimes quality_of_times(void) {
  if (pm_run.requirements)
    return pm_times_requirements;
  if (pm_run.simulated)
    return pm_times_simulated;
  return pm_is_oversubscribed(pm_working_thread_count()) ? pm_times_oversubscribed : pm_times_real;
}

void pm_describe_run(PmProfile* profile, const char* interruption) {
  PmArena* arena = &profile->arena;
  profile->run = pm_run.ranks == 1 || pm_run.simulated ? pm_run.process : pm_run.job;
  profile->ranks = pm_run.ranks;
  profile->first_rank = pm_run.rank;
  profile->rank_count = pm_run.forked || pm_run.reloaded ? 0 : 1;
  for (const PmParameter* parameter = pm_parameters(); parameter; parameter = parameter->next)
    pm_add_parameter(profile, parameter->name, parameter->value);
  if (pm_run.uses_mpi)
    pm_add_parameter(profile, "p", pm_format(arena, "%u", profile->ranks));
  for (const PmDerived* derived = pm_derived(); derived; derived = derived->next)
    pm_add_derived(profile, *derived);
  if (pm_parameter_error())
    profile->parameter_error = pm_escape(arena, pm_parameter_error());
  // Programs end their helper processes with SIGTERM as a matter of course.
  profile->partial = pm_run.forked ? NULL : interruption;
  profile->times = quality_of_times();
  if (pm_run.lost_fibers && profile->times < pm_times_simulated)
    profile->no_times = "fibers were switched by code without instrumentation, or changed threads";
  profile->host = pm_escape(arena, pm_run.host);
  profile->cores = pm_run.cores;
  profile->threads = pm_max(pm_thread_count(), 1);
  if (pm_probe_is_stopping()) {
    const uint64_t start = pm_probe.started_at;
    profile->probe_stop = pm_probe.stop == pm_stop_steady ? "steady" : "time";
    profile->probe_time = start && pm_probe.stopped_at > start ? pm_probe.stopped_at - start : 0;
  }
  profile->caches = pm_run.requirements ? pm_simulated_caches : pm_host_caches();
  if (!pm_run.simulated) {
    profile->host_memory = pm_host_memory();
    profile->host_ranks = pm_run.host_ranks;
  }
  profile->build = pm_format(arena, "%x", pm_run.build);
}

/// A loop that was entered but made no trip counts only with `or_entries`.
static bool has_own_counts(const PmNode* node, bool or_entries) {
  uint64_t any = pm_visits(node) | node->account | node->requirements[0] | node->requirements[1];
  const uint32_t slots = or_entries ? node->region->slot_count : node->region->counter_count;
  for (uint32_t i = 0; i < slots; ++i)
    any |= node->counters[i];
  for (const PmNode* child = pm_first_child(node); child && !any; child = child->next_sibling)
    any = child->region->kind == pm_region_counted && has_own_counts(child, or_entries);
  return any != 0;
}

static bool has_counts(const PmNode* node) {
  bool any = has_own_counts(node, true);
  for (const PmNode* child = pm_first_child(node); child && !any; child = child->next_sibling)
    any = has_counts(child);
  return any;
}

/// Turns a leaf that holds the bits of a double into one that holds its billionths. 0 stays 0, and
/// stands for a number that is out of range too.
static uint64_t in_fixed_point(uint64_t biased) {
  const uint64_t bits = biased ^ PM_LEAF_BIAS;
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return biased && value > -pm_fixed_one && value < pm_fixed_one
             ? PM_LEAF_BIAS + (uint64_t)(int64_t)(value * pm_fixed_one)
             : 0;
}

static void add_counters(PmProfile* profile, PmPath* path, const PmNode* node) {
  const PmRegion* region = node->region;
  const char* file = pm_escape(&profile->arena, region->file);
  PmSpan structure = {region->structure, 0};
  for (uint32_t i = 0; i < region->counter_count; ++i) {
    const PmCounter* counter = &region->counters[i];
    structure = (PmSpan){structure.data + structure.length, counter->structure_length};
    const uint64_t blocks = pm_blocks(counter, pm_counted(node, i));
    const uint64_t entries = counter->entries == pm_no_slot
                                 ? 0
                                 : pm_counted(node, counter->entries) / counter->per_entry;
    if (!blocks && !entries)
      continue;
    const PmSymbol symbol = {.name = pm_counter_id(&profile->arena, region, i),
                             .file = file,
                             .line = counter->line,
                             .structure = structure};
    PmShare* share =
        pm_share(profile, &path->shares, pm_symbol(profile, &profile->counters, symbol));
    if (!share)
      continue;
    share->value.max = share->value.sum += blocks;
    share->entries.max = share->entries.sum += entries;
    for (uint32_t leaf = 0; leaf < counter->leaf_count; ++leaf) {
      const uint64_t slot = node->counters[counter->first_leaf + leaf];
      pm_add_leaf(share, leaf, counter->ordinal ? slot : in_fixed_point(slot));
    }
    path->values[pm_metric_blocks].sum += blocks;
  }
}

static void add_traffic(PmProfile* profile, PmPath* path, const PmTraffic* traffic) {
  path->metrics |= traffic->metrics;
  path->values[pm_metric_bytes].sum += traffic->bytes;
  path->values[pm_metric_messages].sum += traffic->messages;
  path->values[pm_metric_communicator_size].sum += traffic->communicator_sizes;
  path->collectives += traffic->collectives;
  if (traffic->smallest_message <= traffic->largest_message)
    pm_add_message_sizes(path, traffic->smallest_message, traffic->largest_message);

  const _Atomic uint64_t* partners = traffic->partners;
  const size_t words = (pm_run.ranks + 63) / 64;
  if (partners && !path->partners)
    path->partners = pm_allocate(&profile->arena, words * sizeof(uint64_t));
  for (size_t i = 0; partners && path->partners && i < words; ++i) {
    const uint64_t fresh = partners[i] & ~path->partners[i];
    path->values[pm_metric_partners].sum += (uint64_t)__builtin_popcountll(fresh);
    path->partners[i] |= fresh;
  }
}

/// Threads run side by side, so a path takes as long as it does on its slowest thread.
static void add_time(PmPath* path, double nanoseconds) {
  if (nanoseconds > 0)
    path->thread_time += (uint64_t)nanoseconds;
  uint64_t* time = &path->values[time_metric()].sum;
  *time = pm_max(*time, path->thread_time);
}

static void add_value(PmPath* path, PmMetric metric, uint64_t value) {
  path->metrics |= 1U << metric;
  path->values[metric].sum += value;
}

/// Notes that the thread ran `blocks` of the path.
static void add_thread(const Collector* collector, PmPath* path, PmSymbol* region,
                       uint64_t blocks) {
  if (path->thread != collector->thread)
    path->thread_time = path->thread_blocks = 0;
  path->thread = collector->thread;
  path->thread_blocks += blocks;
  uint64_t* most = &path->values[pm_metric_thread_blocks].sum;
  *most = pm_max(*most, path->thread_blocks);
  if (path->metrics >> pm_metric_blocks & 1U &&
      (collector->in_team || *most < path->values[pm_metric_blocks].sum))
    path->metrics |= 1U << pm_metric_thread_blocks;
  if (blocks && region->thread != collector->thread) {
    region->thread = collector->thread;
    ++region->threads;
  }
}

static void add_to_slice(PmProfile* profile, PmSlice* slice, const PmNode* owner, uint32_t index) {
  for (uint32_t i = 0; i < owner->region->counter_count; ++i) {
    const uint64_t blocks = pm_blocks_in_slice(owner, i, index);
    if (!blocks)
      continue;
    const PmSymbol counter = {.name = pm_counter_id(&profile->arena, owner->region, i), .file = ""};
    PmShare* share =
        pm_share(profile, &slice->shares, pm_symbol(profile, &profile->counters, counter));
    if (share)
      share->value.sum += blocks;
  }
}

/// Whether the node's ticks are those of its own blocks, which sampling would spoil.
static bool is_fully_clocked(const PmNode* node) {
  bool fully = pm_visits(node) <= node->clocked_visits + node->recursive_visits + 1;
  for (const PmNode* child = pm_first_child(node); child; child = child->next_sibling)
    fully &= pm_visits(child) <= child->clocked_visits + child->recursive_visits + 1;
  return fully;
}

/// Keeps the slices of the thread that worked longest on the path.
static void add_slices(const Collector* collector, PmPath* path, PmNode* node) {
  const PmHistory* history = node->history;
  if (!history || !pm_probe_is_stopping() || !is_fully_clocked(node) ||
      history->ticks[history->slices] <= path->sliced_ticks)
    return;
  pm_close_slices(collector->thread, node);
  path->sliced_ticks = history->ticks[history->slices];
  if (history->touched_bytes) {
    path->metrics |= 1U << pm_metric_touched_bytes | 1U << pm_metric_touch_time;
    path->values[pm_metric_touched_bytes].sum = history->touched_bytes;
    path->values[pm_metric_touch_time].sum = history->touch_nanoseconds;
  }
  PmSlice** link = &path->slices;
  for (uint32_t i = 0; i < history->slices; ++i, link = &(*link)->next) {
    *link = pm_allocate(&collector->profile->arena, sizeof(PmSlice));
    if (!*link)
      return;
    (*link)->nanoseconds = (uint64_t)((double)(history->ticks[i + 1] - history->ticks[i]) *
                                      collector->nanoseconds_per_tick);
    for (const PmNode* owner = node; owner; owner = pm_next_owner(node, owner))
      add_to_slice(collector->profile, *link, owner, i);
  }
}

static PmPath* add_counts(const Collector* collector, PmPath* parent, const PmNode* node) {
  PmProfile* profile = collector->profile;
  const PmRegion* region = node->region;
  const PmSymbol symbol = {.name = pm_escape(&profile->arena, region->name),
                           .file = pm_escape(&profile->arena, region->file),
                           .line = region->line};
  PmSymbol* known = pm_symbol(profile, &profile->regions, symbol);
  PmPath* path = pm_child_path(profile, parent, known);
  if (!path)
    return NULL;
  path->metrics |= 1U << time_metric() | 1U << pm_metric_visits;
  if (region->kind != pm_region_mpi)
    path->metrics |= 1U << pm_metric_blocks;
  if (region->kind != pm_region_mpi && pm_run.requirements)
    path->metrics |= 1U << pm_metric_flops | 1U << pm_metric_memory_bytes;
  path->ranks = !pm_run.forked;
  path->values[pm_metric_visits].sum += pm_visits(node);
  path->unclocked_visits += pm_visits(node) - pm_min(pm_visits(node), node->clocked_visits);
  path->values[pm_metric_flops].sum += node->requirements[0];
  path->values[pm_metric_memory_bytes].sum += node->requirements[1];
  for (uint32_t level = 0; region->kind != pm_region_mpi && level < pm_simulated_caches.count;
       ++level)
    add_value(path, pm_metric_misses + level, node->misses[level]);
  if (node->account && pm_heap_close())
    add_value(path, pm_metric_heap_bytes, pm_bytes_at_peak(node->account));
  const uint64_t earlier_blocks = path->values[pm_metric_blocks].sum;
  for (const PmNode* owner = node; owner; owner = pm_next_owner(node, owner))
    add_counters(profile, path, owner);
  add_thread(collector, path, known, path->values[pm_metric_blocks].sum - earlier_blocks);
  if (node->traffic)
    add_traffic(profile, path, node->traffic);
  return path;
}

static double add_children(Collector* collector, PmPath* path, const PmNode* node,
                           double inclusive);

static void add_subtree(Collector* collector, PmPath* parent, PmNode* node, double inclusive) {
  const double rate = collector->nanoseconds_per_tick;
  const bool starts_team = node->region->kind == pm_region_parallel && !collector->in_team;
  if (starts_team) {
    collector->in_team = true;
    collector->team_ticks = 0;
  }
  PmPath* path = add_counts(collector, parent, node);
  if (path) {
    double ticks = add_children(collector, path, node, inclusive);
    if (collector->in_team && pm_visits(node))
      ticks = ticks > (double)node->waited_ticks ? ticks - (double)node->waited_ticks : 0;
    collector->team_ticks += ticks;
    add_time(path, ticks * rate);
    add_slices(collector, path, node);
    if (node->traffic)
      path->values[pm_metric_overlap_time].sum +=
          (uint64_t)((double)node->traffic->overlap_ticks * rate);
  }
  if (path && starts_team) {
    path->busiest_time = pm_max(path->busiest_time, (uint64_t)(collector->team_ticks * rate));
    if (pm_visits(node))
      path->team_wall_time = pm_max(path->team_wall_time, (uint64_t)(inclusive * rate));
  }
  collector->in_team &= !starts_team;
}

/// Adds the call paths below `node`, and returns what they leave of its inclusive ticks.
static double add_children(Collector* collector, PmPath* path, const PmNode* node,
                           double inclusive) {
  double measured = 0;
  double unclocked = 0;
  for (const PmNode* child = pm_first_child(node); child; child = child->next_sibling) {
    const double ticks = (double)pm_measured_ticks(child);
    measured += ticks;
    unclocked += pm_estimated_ticks(child, collector->clock_cost) - ticks;
  }
  // The estimates for unclocked calls come out of the caller's time, and cannot exceed it.
  const double available = inclusive > measured ? inclusive - measured : 0;
  const double scale = node->parent && unclocked > available ? available / unclocked : 1;

  for (PmNode* child = pm_first_child(node); child; child = child->next_sibling) {
    if (child->region->kind == pm_region_counted || !has_counts(child))
      continue;
    const double ticks = (double)pm_measured_ticks(child);
    const double total = ticks + scale * (pm_estimated_ticks(child, collector->clock_cost) - ticks);
    add_subtree(collector, path, child, total);
  }
  return available - scale * unclocked;
}

static void finish_rank(PmPath* path) {
  uint64_t* size = &path->values[pm_metric_communicator_size].sum;
  if (path->collectives)
    *size = (uint64_t)((double)*size / (double)path->collectives * pm_fixed_one + 0.5);
  for (int metric = 0; metric < pm_metric_count; ++metric)
    path->values[metric].max = path->values[metric].sum;
  for (PmPath* child = path->first_child; child; child = child->next_sibling)
    finish_rank(child);
}

/// A main thread that only starts the others is not one of their team.
static uint64_t most_threads_in_a_region(const PmProfile* profile) {
  uint64_t most = 1;
  for (const PmSymbol* region = profile->regions.first; region; region = region->next)
    most = pm_max(most, region->threads);
  return most;
}

/// Makes `main` the first root, and returns the first root or null.
static PmPath* put_main_first(PmPath* root) {
  for (PmPath** link = &root->first_child; *link; link = &(*link)->next_sibling) {
    PmPath* path = *link;
    if (pm_equal(path->region->name, "main")) {
      *link = path->next_sibling;
      path->next_sibling = root->first_child;
      return root->first_child = path;
    }
  }
  return root->first_child;
}

static void add_process_memory(PmPath* path, uint64_t resident) {
  if (pm_heap_close())
    add_value(path, pm_metric_heap_bytes, pm_bytes_at_peak(0));
  // Simulated ranks share a process, a forked child shares its parent's pages, and simulated caches
  // take memory of their own.
  if (resident && !pm_run.simulated && !pm_run.forked && !pm_run.reloaded && !pm_run.requirements)
    add_value(path, pm_metric_peak_rss, resident - pm_min(resident, pm_block_table_bytes()));
}

void pm_collect(PmProfile* profile) {
  if (pm_run.reloaded) // Peaks do not add up.
    pm_heap_abandon();
  const uint64_t resident = pm_peak_resident_bytes();
  Collector collector = {.profile = profile,
                         .nanoseconds_per_tick = pm_nanoseconds_per_tick(),
                         .clock_cost = pm_clock_cost()};
  profile->overhead_per_call =
      (uint64_t)(2 * collector.clock_cost * collector.nanoseconds_per_tick) + 1;
  for (PmThread* thread = pm_first_thread(); thread; thread = thread->next) {
    profile->team = pm_max(profile->team, thread->team);
    collector.thread = thread;
    add_children(&collector, &profile->root, thread->root, 0);
    if (has_own_counts(thread->root, false))
      add_counts(&collector, &profile->root, thread->root);
  }
  if (!profile->team)
    profile->team = most_threads_in_a_region(profile);
  pm_share_team_time(&profile->root);
  PmPath* first = put_main_first(&profile->root);
  if (first)
    add_process_memory(first, resident);
  finish_rank(&profile->root);
}
