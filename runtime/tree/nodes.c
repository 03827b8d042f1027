#include "probe/probe.h"
#include "run/loads.h"
#include "support/clock.h"
#include "support/text.h"
#include "tree/stacks.h"
#include "tree/tree.h"

/// Keeps a thread's tree to about 20 MB, besides the untimed nodes that are embedded in others.
enum { node_limit = 50000 };

static const PmRegion overflow_region = {
    .name = "(too many call paths)", .id = "", .file = "", .kind = pm_region_marked};

void* pm_thread_allocate(PmThread* thread, size_t size) {
  if (thread->busy)
    return NULL;
  thread->busy = true;
  atomic_signal_fence(memory_order_seq_cst);
  void* memory = pm_allocate(&thread->arena, size);
  atomic_signal_fence(memory_order_seq_cst);
  thread->busy = false;
  return memory;
}

static const void* keep(PmThread* thread, const void* data, size_t size) {
  void* copy = pm_thread_allocate(thread, size);
  return copy && size ? memcpy(copy, data, size) : copy;
}

static const char* keep_text(PmThread* thread, const char* text) {
  return keep(thread, text, strlen(text) + 1);
}

static inline const PmRegion* region_of(PmThread* thread, PmFunction* function) {
  const PmRegion* region = __atomic_load_n(&function->region, __ATOMIC_ACQUIRE);
  return region ? region : pm_register(thread, function);
}

/// Null after the last.
static PmFunction* embedded_in(const int64_t* list, size_t index) {
  return list && list[index] ? pm_at(list, list[index]) : NULL;
}

const PmRegion* pm_register_marked(PmThread* thread, const char* name) {
  const uint64_t start = pm_ticks();
  const PmRegion contents = {
      .name = keep_text(thread, name), .id = "", .file = "", .kind = pm_region_marked};
  const PmRegion* region = contents.name ? keep(thread, &contents, sizeof contents) : NULL;
  pm_discount(thread, start);
  return region;
}

const PmRegion* pm_register(PmThread* thread, PmFunction* function) {
  const int64_t* embedded = function->embedded ? pm_at(function, function->embedded) : NULL;
  for (size_t i = 0; embedded_in(embedded, i); ++i)
    if (!region_of(thread, embedded_in(embedded, i)))
      return NULL;
  const uint64_t start = pm_ticks();
  PmRegion contents = {.name = pm_at(function, function->name),
                       .id = pm_at(function, function->id),
                       .file = pm_at(function, function->file),
                       .structure = pm_at(function, function->structure),
                       .counters = pm_at(function, function->counters),
                       .embedded = embedded,
                       .counter_count = function->counter_count,
                       .slot_count = function->slot_count,
                       .line = function->line,
                       .kind = function->kind,
                       .counts_in_memory = function->counts_in_memory};
  if (!pm_lasts_with_runtime(function)) {
    contents.name = keep_text(thread, contents.name);
    contents.id = keep_text(thread, contents.id);
    contents.file = keep_text(thread, contents.file);
    contents.structure = keep_text(thread, contents.structure);
    contents.counters = keep(thread, contents.counters, contents.counter_count * sizeof(PmCounter));
  }
  PmRegion* region = pm_thread_allocate(thread, sizeof *region);
  if (!region || !contents.name || !contents.id || !contents.file || !contents.structure ||
      !contents.counters)
    return NULL;
  memcpy(region, &contents, sizeof contents);

  PmRegion* earlier = NULL;
  const bool first = __atomic_compare_exchange_n(&function->region, &earlier, region, false,
                                                 __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  pm_discount(thread, start);
  return first ? region : earlier;
}

const char* pm_counter_id(PmArena* arena, const PmRegion* region, uint32_t index) {
  const PmCounter* counter = &region->counters[index];
  PmText id = {.arena = arena};
  pm_append(&id, "%s", pm_escape(arena, region->id));
  if (counter->ordinal)
    pm_append(&id, counter->kind == pm_counter_copy ? ".copy%u" : ".L%u",
              (uint64_t)counter->ordinal);
  if (counter->kind == pm_counter_branches)
    pm_append(&id, ".if");
  return id.data ? id.data : "";
}

static size_t size_of_node(const PmRegion* region) {
  return sizeof(PmNode) + region->slot_count * sizeof(uint64_t);
}

static size_t size_with_embedded(const PmRegion* region) {
  size_t size = size_of_node(region);
  for (size_t i = 0; embedded_in(region->embedded, i); ++i)
    size += size_with_embedded(embedded_in(region->embedded, i)->region);
  return size;
}

static void link_child(PmThread* thread, PmNode* parent, PmNode* node, const PmRegion* region) {
  node->parent = parent;
  node->region = region;
  node->depth = parent->depth + 1;
  pm_clear_shortcuts(thread, node);
  // Before others can see the node, so that it never lacks these.
  char* next = (char*)node + size_of_node(region);
  for (size_t i = 0; embedded_in(region->embedded, i); ++i) {
    const PmRegion* inlined = embedded_in(region->embedded, i)->region;
    ((PmNode*)next)->is_embedded = true;
    link_child(thread, node, (PmNode*)next, inlined);
    thread->node_count += inlined->kind == pm_region_timed;
    next += size_with_embedded(inlined);
  }
  node->next_sibling = pm_first_child(parent);
  atomic_store_explicit(&parent->first_child, node, memory_order_release);
}

static PmNode* add_child(PmThread* thread, PmNode* parent, const PmRegion* region) {
  const uint64_t start = pm_ticks();
  PmNode* node = pm_thread_allocate(thread, size_with_embedded(region));
  if (!node)
    return NULL;
  link_child(thread, parent, node, region);
  ++thread->node_count;

  // One call of many may wait for long, so a sample would say little.
  const bool waits = region->kind == pm_region_mpi || region->kind == pm_region_parallel;
  for (PmNode* caller = node; caller && waits; caller = caller->parent) {
    caller->always_clocked = true;
    caller->period = 0;
    pm_set_next_clocked_visit(caller, 0);
    pm_clear_shortcuts(thread, caller);
  }
  pm_check_stack(thread);
  pm_discount(thread, start);
  return node;
}

static PmNode* overflow_node(PmThread* thread) {
  if (!thread->overflow) {
    pm_warn("more than %u call paths; further ones are listed flat under \"%s\". "
            "A filter (PM_FILTER) can reduce them",
            (uint64_t)node_limit, overflow_region.name);
    thread->overflow = add_child(thread, thread->root, &overflow_region);
  }
  return thread->overflow;
}

PmNode* pm_node_for(PmThread* thread, PmNode* parent, const PmRegion* region) {
  if (region->kind == pm_region_timed || region->kind == pm_region_parallel)
    for (PmNode* ancestor = parent; ancestor; ancestor = ancestor->parent)
      if (ancestor->region == region)
        return ancestor;

  PmNode* node = pm_first_child(parent);
  while (node && node->region != region)
    node = node->next_sibling;
  if (!node) {
    if (thread->node_count >= node_limit && region->kind != pm_region_counted &&
        parent != thread->overflow)
      return overflow_node(thread) ? pm_node_for(thread, thread->overflow, region) : NULL;
    node = add_child(thread, parent, region);
  }
  if (node)
    *pm_known_child(thread, parent, region) = node;
  if (pm_probe.limit)
    pm_probe_note_entry(region);
  return node;
}

PmNode* pm_node_for_function(PmThread* thread, PmFunction* function) {
  const PmRegion* region = region_of(thread, function);
  if (!region)
    return NULL;
  PmNode* node = *pm_known_child(thread, thread->current, region);
  if (node->parent == thread->current && node->region == region)
    return node;
  return pm_node_for(thread, thread->current, region);
}
