#include "dump/profile.h"
#include "run/run.h"
#include "support/clock.h"
#include "tree/tree.h"

typedef struct Collector {
  PmProfile* profile;
  const PmThread* thread;
  double nanoseconds_per_tick;
  double clock_cost;
} Collector;

static PmMetric time_metric(void) {
  return pm_run.simulated ? pm_metric_simulated_time : pm_metric_time;
}

static PmTimes quality_of_times(void) {
  if (pm_run.requirements)
    return pm_times_requirements;
  if (pm_run.simulated)
    return pm_times_simulated;
  const uint64_t needed = pm_max(pm_run.host_ranks, 1) * pm_working_thread_count();
  return needed > pm_run.cores ? pm_times_oversubscribed : pm_times_real;
}

void pm_describe_run(PmProfile* profile, const char* interruption) {
  PmArena* arena = &profile->arena;
  profile->run = pm_run.ranks == 1 || pm_run.simulated ? pm_run.process : pm_run.job;
  profile->ranks = pm_run.ranks;
  profile->first_rank = pm_run.rank;
  profile->rank_count = pm_run.forked ? 0 : 1;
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
  profile->host = pm_escape(arena, pm_run.host);
  profile->cores = pm_run.cores;
  profile->threads = pm_max(pm_thread_count(), 1);
  profile->caches = pm_host_caches();
  if (!pm_run.simulated) {
    profile->host_memory = pm_host_memory();
    profile->host_ranks = pm_run.host_ranks;
  }
  profile->build = pm_format(arena, "%x", pm_run.build);
}

/// A loop that was entered but made no trip counts only with `or_entries`.
static bool has_own_counts(const PmNode* node, bool or_entries) {
  uint64_t any = node->visits | node->account | node->requirements[0] | node->requirements[1];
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

static const char* counter_id(PmArena* arena, const PmRegion* region, const PmCounter* counter) {
  PmText id = {.arena = arena};
  pm_append(&id, "%s", pm_escape(arena, region->id));
  if (counter->ordinal)
    pm_append(&id, counter->kind == pm_counter_copy ? ".copy%u" : ".L%u",
              (uint64_t)counter->ordinal);
  if (counter->kind == pm_counter_branches)
    pm_append(&id, ".if");
  return id.data ? id.data : "";
}

static void add_counters(PmProfile* profile, PmPath* path, const PmNode* node) {
  const PmRegion* region = node->region;
  const char* file = pm_escape(&profile->arena, region->file);
  const char* line_end = NULL;
  for (uint32_t i = 0; i < region->counter_count; ++i) {
    const char* structure = line_end ? line_end + 1 : region->structure;
    line_end = structure + strcspn(structure, "\n");
    const PmCounter* counter = &region->counters[i];
    uint64_t blocks = node->counters[i] * counter->weight;
    if (counter->kind == pm_counter_copy)
      blocks /= pm_copied_bytes_per_block;
    const uint64_t entries =
        counter->entries == pm_no_slot ? 0 : node->counters[counter->entries] / counter->per_entry;
    if (!blocks && !entries)
      continue;
    const PmSymbol symbol = {
        .name = counter_id(&profile->arena, region, counter),
        .file = file,
        .line = counter->line,
        .structure = pm_copy_span(&profile->arena, structure, (size_t)(line_end - structure))};
    PmShare* share = pm_share(profile, path, pm_symbol(profile, &profile->counters, symbol));
    if (!share)
      continue;
    share->value.max = share->value.sum += blocks;
    share->entries.max = share->entries.sum += entries;
    for (uint32_t leaf = 0; leaf < counter->leaf_count; ++leaf)
      pm_add_leaf(share, leaf, node->counters[counter->first_leaf + leaf]);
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
static void add_time(const Collector* collector, PmPath* path, double ticks) {
  if (path->thread != collector->thread)
    path->thread_time = 0;
  path->thread = collector->thread;
  if (ticks > 0)
    path->thread_time += (uint64_t)(ticks * collector->nanoseconds_per_tick);
  uint64_t* time = &path->values[time_metric()].sum;
  *time = pm_max(*time, path->thread_time);
}

static void add_value(PmPath* path, PmMetric metric, uint64_t value) {
  path->metrics |= 1U << metric;
  path->values[metric].sum += value;
}

static PmPath* add_counts(PmProfile* profile, PmPath* parent, const PmNode* node) {
  const PmRegion* region = node->region;
  const PmSymbol symbol = {.name = pm_escape(&profile->arena, region->name),
                           .file = pm_escape(&profile->arena, region->file),
                           .line = region->line};
  PmPath* path = pm_child_path(profile, parent, pm_symbol(profile, &profile->regions, symbol));
  if (!path)
    return NULL;
  path->metrics |= 1U << time_metric() | 1U << pm_metric_visits;
  if (region->kind != pm_region_mpi)
    path->metrics |= 1U << pm_metric_blocks;
  if (region->kind != pm_region_mpi && pm_run.requirements)
    path->metrics |= 1U << pm_metric_flops | 1U << pm_metric_memory_bytes;
  path->ranks = profile->rank_count;
  path->values[pm_metric_visits].sum += node->visits;
  path->unclocked_visits += node->visits - pm_min(node->visits, node->clocked_visits);
  path->values[pm_metric_flops].sum += node->requirements[0];
  path->values[pm_metric_memory_bytes].sum += node->requirements[1];
  if (node->account && pm_heap_close())
    add_value(path, pm_metric_heap_bytes, pm_bytes_at_peak(node->account));
  add_counters(profile, path, node);
  for (const PmNode* child = pm_first_child(node); child; child = child->next_sibling)
    if (child->region->kind == pm_region_counted)
      add_counters(profile, path, child);
  if (node->traffic)
    add_traffic(profile, path, node->traffic);
  return path;
}

/// Adds the call paths below `node`, and returns what they leave of its inclusive ticks.
static double add_children(const Collector* collector, PmPath* path, const PmNode* node,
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
  const double scale = node->visits && unclocked > available ? available / unclocked : 1;

  for (const PmNode* child = pm_first_child(node); child; child = child->next_sibling) {
    if (child->region->kind == pm_region_counted || !has_counts(child))
      continue;
    PmPath* child_path = add_counts(collector->profile, path, child);
    if (!child_path)
      continue;
    const double ticks = (double)pm_measured_ticks(child);
    const double total = ticks + scale * (pm_estimated_ticks(child, collector->clock_cost) - ticks);
    add_time(collector, child_path, add_children(collector, child_path, child, total));
    if (child->traffic)
      child_path->values[pm_metric_overlap_time].sum +=
          (uint64_t)((double)child->traffic->overlap_ticks * collector->nanoseconds_per_tick);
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
  // Simulated ranks share a process, and a forked child shares its parent's pages.
  if (resident && !pm_run.simulated && !pm_run.forked)
    add_value(path, pm_metric_peak_rss, resident - pm_min(resident, pm_block_table_bytes()));
}

void pm_collect(PmProfile* profile) {
  const uint64_t resident = pm_peak_resident_bytes();
  Collector collector = {profile, NULL, pm_nanoseconds_per_tick(), pm_clock_cost()};
  profile->overhead_per_call =
      (uint64_t)(2 * collector.clock_cost * collector.nanoseconds_per_tick) + 1;
  for (const PmThread* thread = pm_first_thread(); thread; thread = thread->next) {
    collector.thread = thread;
    add_children(&collector, &profile->root, thread->root, 0);
    if (has_own_counts(thread->root, false))
      add_counts(profile, &profile->root, thread->root);
  }
  PmPath* first = put_main_first(&profile->root);
  if (first)
    add_process_memory(first, resident);
  finish_rank(&profile->root);
}
